//! Days and times, in the user's time zone.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);

pub fn day(time: Timestamp) -> Date {
    ZONE.to_datetime(time).date()
}

pub fn today() -> Date {
    day(Timestamp::now())
}

/// `days` may be negative.
pub fn days_after(date: Date, days: i64) -> Date {
    date.saturating_add(jiff::SignedDuration::from_hours(24 * days))
}

/// Somewhere it is tomorrow already, so only a later day is in the future.
pub fn is_future(date: Date) -> bool {
    static TOMORROW: LazyLock<Date> = LazyLock::new(|| days_after(today(), 1));
    // The clock is read again only for a day that looked like the future when the program began.
    date > *TOMORROW && date > days_after(today(), 1)
}

/// `2 Jan 2027`.
pub fn spoken(date: Date) -> String {
    date.strftime("%-d %b %Y").to_string()
}

/// `2 Jan 2027, 14:45`.
pub fn spoken_time(time: Timestamp) -> String {
    let local = ZONE.to_datetime(time);
    local.strftime("%-d %b %Y, %H:%M").to_string()
}

#[derive(Debug, thiserror::Error)]
pub enum NotADay {
    #[error("write it as 2027-01-31")]
    Unreadable,
    #[error("that day is still to come")]
    Future,
}

pub fn parse_day(text: &str) -> Result<Date, NotADay> {
    text.trim().parse().or(Err(NotADay::Unreadable))
}

/// A day on which something can have been seen.
pub fn parse_past_day(text: &str) -> Result<Date, NotADay> {
    let date = parse_day(text)?;
    if is_future(date) {
        return Err(NotADay::Future);
    }
    Ok(date)
}

/// A run of days, both ends included. An end that is `None` is open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl Period {
    pub fn last_days(days: i64) -> Self {
        Self {
            from: Some(days_after(today(), 1 - days)),
            to: None,
        }
    }

    pub fn of_day(date: Date) -> Self {
        Self {
            from: Some(date),
            to: Some(date),
        }
    }

    pub fn holds(self, date: Date) -> bool {
        self.from.is_none_or(|from| date >= from) && self.to.is_none_or(|to| date <= to)
    }
}
