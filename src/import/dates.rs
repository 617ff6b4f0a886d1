//! The day that a feed is from: in its file's name, or in a column of dates.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use super::column::letters;
use crate::calendar::{days_after, is_future};
use crate::name::inert;

/// No domain is older: the first was registered in 1985.
const EARLIEST_YEAR: i16 = 1985;
/// A spreadsheet keeps a date as the days since this one.
const SPREADSHEET_EPOCH: Date = Date::constant(1899, 12, 30);

const SHORTEST_DAY: usize = "1.1.2027".len();
const GLANCED_CELLS: usize = 50;
const SAMPLED_CELLS: usize = 20_000;

/// What a table says of its rows' dates. Each holds a column's title, safe to show.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Dating {
    #[default]
    None,
    Column(String),
    /// As with 03/04/2027, the day may be first or the month. Such dates are not used.
    Ambiguous(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    DayFirst,
    MonthFirst,
}

/// How the cells of one column spell their days.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Days {
    /// `None` if it is ambiguous.
    order: Option<Order>,
}

impl Days {
    /// `None` unless `parse` makes a day of most of the filled cells.
    fn by<'a>(
        cells: impl Iterator<Item = &'a str>,
        parse: impl Fn(&str, Order) -> Option<Date>,
    ) -> Option<Self> {
        let cells: Vec<&str> = cells
            .filter(|cell| !cell.trim().is_empty())
            .take(SAMPLED_CELLS)
            .collect();
        let is_day = |cell: &&str| {
            parse(cell, Order::DayFirst)
                .or(parse(cell, Order::MonthFirst))
                .is_some()
        };
        // Most columns are ruled out by their first cells.
        if !cells.iter().take(GLANCED_CELLS).any(is_day) {
            return None;
        }
        let read_as =
            |order| -> Vec<Date> { cells.iter().filter_map(|cell| parse(cell, order)).collect() };
        let day_first = read_as(Order::DayFirst);
        let month_first = read_as(Order::MonthFirst);
        if 2 * day_first.len().max(month_first.len()) <= cells.len() {
            return None;
        }
        let order = if day_first == month_first || day_first.len() > month_first.len() {
            Some(Order::DayFirst)
        } else if month_first.len() > day_first.len() {
            Some(Order::MonthFirst)
        } else {
            None
        };
        Some(Self { order })
    }

    /// Of a column that may hold days of any year, or counts of days or seconds.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        Self::by(cells, any_day)
    }

    /// The same, where a plain number is no day.
    pub fn spelled_out<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        Self::by(cells, |cell, order| {
            let may_be_one = cell.len() >= SHORTEST_DAY && cell.parse::<f64>().is_err();
            if may_be_one {
                any_day(cell, order)
            } else {
                None
            }
        })
    }

    /// A plain number is a day only under a title that says so. `None` also if the days are ambiguous.
    pub(super) fn of_titled<'a>(title: &str, cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let days = if title_rank(title).is_some() {
            Self::of(cells)
        } else {
            Self::spelled_out(cells)
        };
        days.filter(|days| !days.is_ambiguous())
    }

    /// As with 03/04/2027, the day may be first or the month.
    pub fn is_ambiguous(self) -> bool {
        self.order.is_none()
    }

    pub fn read(self, cell: &str) -> Option<Date> {
        any_day(cell, self.order?)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct DateColumn {
    index: usize,
    title: String,
    days: Days,
}

impl DateColumn {
    /// The last of the `rows_above` the entries holds the titles.
    pub fn find(rows: &[Vec<String>], rows_above: usize) -> Option<Self> {
        let (titles, entries) = rows.get(rows_above.checked_sub(1)?..)?.split_first()?;
        let mut candidates: Vec<_> = titles.iter().enumerate().collect();
        candidates.retain(|(_, title)| title_rank(title).is_some());
        candidates.sort_by_key(|(_, title)| title_rank(title));
        let mut columns = candidates.into_iter();
        columns.find_map(|(index, title)| Self::of_cells(index, title, entries))
    }

    fn of_cells(index: usize, title: &str, entries: &[Vec<String>]) -> Option<Self> {
        let cells = entries
            .iter()
            .filter_map(|row| Some(row.get(index)?.as_str()));
        Some(Self {
            index,
            title: inert(title.trim()).into_owned(),
            days: Days::by(cells, parse)?,
        })
    }

    pub fn dating(&self) -> Dating {
        if self.days.is_ambiguous() {
            Dating::Ambiguous(self.title.clone())
        } else {
            Dating::Column(self.title.clone())
        }
    }

    pub fn read(&self, row: &csv::ByteRecord) -> Option<Date> {
        self.days
            .read(std::str::from_utf8(row.get(self.index)?).ok()?)
            .filter(is_plausible)
    }
}

/// The lower, the likelier that the column says when its source saw a name.
fn title_rank(title: &str) -> Option<usize> {
    const OTHER_EVENTS: [&str; 6] = ["expir", "updat", "modif", "last", "renew", "chang"];
    const BEST_FIRST: [&str; 12] = [
        "seen", "added", "discover", "detect", "submi", "creat", "regist", "date", "datum",
        "fecha", "time", "day",
    ];
    let title = letters(title);
    if OTHER_EVENTS.iter().any(|event| title.contains(event)) {
        return None;
    }
    BEST_FIRST.iter().position(|word| title.contains(word))
}

fn is_plausible(date: &Date) -> bool {
    date.year() >= EARLIEST_YEAR && !is_future(*date)
}

/// A day on which a name could have been seen.
fn parse(cell: &str, order: Order) -> Option<Date> {
    any_day(cell, order).filter(is_plausible)
}

/// The day as it is written, whatever time and zone follow it.
fn any_day(cell: &str, order: Order) -> Option<Date> {
    let cell = cell.trim();
    let iso = cell
        .get(.."2027-01-31".len())
        .filter(|day| day.as_bytes()[4] == b'-');
    iso.and_then(|day| day.parse().ok())
        .or_else(|| in_digits(cell, order))
        .or_else(|| counted(cell))
        .or_else(|| with_month_name(cell))
}

/// The last date in the text that is written in digits alone.
fn in_digits(text: &str, order: Order) -> Option<Date> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let year_first = r"(?<y1>[0-9]{4})[-_./](?<m1>[0-9]{1,2})[-_./](?<d1>[0-9]{1,2})";
        let packed = r"(?<y2>20[0-9]{2})(?<m2>[0-9]{2})(?<d2>[0-9]{2})(?:[0-9]{4}|[0-9]{6})?";
        let year_last = r"(?<a>[0-9]{1,2})(?<mark>[-_./])(?<b>[0-9]{1,2})[-_./](?<y3>[0-9]{4})";
        let pattern = format!("(?:^|[^0-9])(?:{year_first}|{packed}|{year_last})(?:[^0-9]|$)");
        Regex::new(&pattern).expect("a fixed pattern")
    });
    let found = DATE.captures_iter(text).last()?;
    // Only countries that put the day first write dates with dots.
    let has_dots = found.name("mark").is_some_and(|mark| mark.as_str() == ".");
    let year_last = if order == Order::DayFirst || has_dots {
        ["y3", "b", "a"]
    } else {
        ["y3", "a", "b"]
    };
    let mut spellings = [["y1", "m1", "d1"], ["y2", "m2", "d2"], year_last].into_iter();
    let [year, month, day] = spellings.find(|[year, ..]| found.name(year).is_some())?;
    let [year, month, day] = [&found[year], &found[month], &found[day]];
    Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
}

pub fn spreadsheet_count(day: Date) -> f64 {
    (day - SPREADSHEET_EPOCH).get_days().into()
}

/// A spreadsheet's count of days, or Unix seconds.
fn counted(cell: &str) -> Option<Date> {
    let whole = cell.split('.').next()?;
    let count: i64 = whole.parse().ok()?;
    match whole.len() {
        5 => Some(days_after(SPREADSHEET_EPOCH, count)),
        10 => Some(crate::calendar::day(
            jiff::Timestamp::from_second(count).ok()?,
        )),
        _ => None,
    }
}

fn with_month_name(cell: &str) -> Option<Date> {
    const SPELLINGS: [&str; 5] = ["%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"];
    SPELLINGS
        .iter()
        .find_map(|spelling| Date::strptime(spelling, cell).ok())
}

/// The date in a file's name, unless it can be read in two ways.
pub fn date_in_title(title: &str) -> Option<Date> {
    let read_as = |order| in_digits(title, order).filter(is_plausible);
    match (read_as(Order::DayFirst), read_as(Order::MonthFirst)) {
        (Some(one), Some(other)) if one != other => None,
        (one, other) => one.or(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Date = Date::constant(2025, 12, 15);

    #[test]
    fn a_file_name_gives_its_date_unless_that_is_in_doubt() {
        for title in [
            "2025-12-15.txt.gz",
            "nrd_7day_2025_12_15.csv",
            "com.zone.20251215",
            "feed-20251215060000.txt",
            "new 15-12-2025.txt",
            "12-15-2025.txt",
            "2025-12-09 to 2025-12-15.txt",
        ] {
            assert_eq!(date_in_title(title), Some(DAY), "{title}");
        }
        for title in [
            "today.txt",
            "03-04-2025.txt",
            "2025-13-45",
            "2999-01-01",
            "id920251215",
        ] {
            assert_eq!(date_in_title(title), None, "{title}");
        }
    }

    #[test]
    fn a_cell_gives_its_day_in_any_usual_spelling() {
        for cell in [
            "2025-12-15T23:10:00Z",
            "2025/12/15 08:00",
            "15.12.2025",
            "15/12/2025",
            "15-Dec-2025",
            "Dec 15, 2025",
            "46006.5",
        ] {
            assert_eq!(parse(cell, Order::DayFirst), Some(DAY), "{cell}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded_cases(2000))]

        #[test]
        fn any_text_gives_a_plausible_day_or_none(text in "[-0-9./_ T:é]{0,24}") {
            for date in [parse(&text, Order::MonthFirst), date_in_title(&text)] {
                assert!(date.is_none_or(|date| is_plausible(&date)));
            }
        }
    }
}
