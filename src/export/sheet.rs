//! Any result as rows and columns, made one row at a time.

use std::borrow::Cow;

use crate::name::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Empty,
}

impl Cell<'_> {
    pub fn rounded(value: impl Into<f64>, decimals: i32) -> Self {
        let scale = 10_f64.powi(decimals);
        Self::Number((value.into() * scale).round() / scale)
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Number(number) => number.to_string().into(),
            Self::Empty => "".into(),
        }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

type NameOf<'a> = Box<dyn Fn(usize) -> Option<&'a Name> + Sync + 'a>;
type RowTest<'a> = Box<dyn Fn(usize) -> bool + Sync + 'a>;
type Column<'a> = (&'static str, Box<dyn Fn(usize) -> Cell<'a> + Sync + 'a>);

pub struct Sheet<'a> {
    pub(super) rows: usize,
    pub(super) columns: Vec<Column<'a>>,
    /// The name that each row is about, for the formats that hold only names.
    pub(super) name: Option<NameOf<'a>>,
    /// Absent for names that have no status, such as variants and predictions.
    pub(super) confirmed: Option<RowTest<'a>>,
    /// Rows that a blocklist leaves out even with the unconfirmed ones.
    pub(super) cleared: Option<RowTest<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn new(rows: usize) -> Self {
        Self {
            rows,
            columns: Vec::new(),
            name: None,
            confirmed: None,
            cleared: None,
        }
    }

    /// Starts with the columns `domain` and `unicode`.
    pub fn of_names(rows: usize, name: impl Fn(usize) -> &'a Name + Sync + Copy + 'a) -> Self {
        Self::of_some_names(rows, move |row| Some(name(row)))
    }

    pub fn of_some_names(
        rows: usize,
        name: impl Fn(usize) -> Option<&'a Name> + Sync + Copy + 'a,
    ) -> Self {
        let sheet = Self {
            name: Some(Box::new(name)),
            ..Self::new(rows)
        };
        sheet
            .column("domain", move |row| name(row).map(Name::ascii))
            .column("unicode", move |row| name(row).map(Name::shown))
    }

    pub fn column<C: Into<Cell<'a>>>(
        mut self,
        title: &'static str,
        cell: impl Fn(usize) -> C + Sync + 'a,
    ) -> Self {
        self.columns
            .push((title, Box::new(move |row| cell(row).into())));
        self
    }

    pub fn confirmed_where(self, confirmed: impl Fn(usize) -> bool + Sync + 'a) -> Self {
        Self {
            confirmed: Some(Box::new(confirmed)),
            ..self
        }
    }

    pub fn cleared_where(self, cleared: impl Fn(usize) -> bool + Sync + 'a) -> Self {
        Self {
            cleared: Some(Box::new(cleared)),
            ..self
        }
    }

    /// A line for whoever meets the block. Notes stay out, since blocklists travel.
    pub(super) fn why(&self, row: usize) -> String {
        let cell = |title: &str| {
            self.columns
                .iter()
                .find(|(own, _)| *own == title)
                .map(|(_, cell)| cell(row).text().into_owned())
        };
        let why = match (cell("brand"), cell("reason")) {
            (Some(brand), Some(reason)) if brand.is_empty() => reason,
            (Some(brand), Some(reason)) => format!("Imitates {brand}. {reason}"),
            (Some(brand), None) => format!("A possible variant of {brand}."),
            _ => "Listed or predicted by Glyphwatch.".to_owned(),
        };
        match cell("campaign").filter(|campaign| !campaign.is_empty()) {
            Some(campaign) => format!("{why} Campaign: {campaign}"),
            None => why,
        }
    }

    pub(super) fn titles(&self) -> impl Iterator<Item = &'static str> {
        self.columns.iter().map(|(title, _)| *title)
    }

    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = Cell<'a>> {
        self.columns.iter().map(move |(_, cell)| cell(row))
    }

    /// Each name once, in order.
    pub fn names(&self) -> anyhow::Result<impl Iterator<Item = (usize, &'a Name)>> {
        let name = self.name.as_ref().ok_or_else(|| {
            anyhow::anyhow!("these results are not names. Choose table, csv or json")
        })?;
        let mut seen =
            rustc_hash::FxHashSet::with_capacity_and_hasher(self.rows, Default::default());
        Ok((0..self.rows)
            .filter_map(|row| Some((row, name(row)?)))
            .filter(move |&(_, name)| seen.insert(name)))
    }
}
