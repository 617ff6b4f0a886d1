//! What the text in the search box asks for.

use anyhow::Result;

use crate::name::{Name, Pattern, to_unicode};

enum Term {
    Text(String),
    Pattern(Pattern),
    /// A whole name, perhaps pasted as a link or defanged. It may be part of a longer one too.
    Host(Name, String),
}

impl Term {
    fn parse(typed: &str) -> Result<Self> {
        let is_link = typed.contains('/');
        if Pattern::is_one(typed) && !is_link {
            return Ok(Self::Pattern(Pattern::new(typed)?));
        }
        Ok(match typed.parse::<Name>() {
            Ok(host) => Self::Host(host, typed.to_owned()),
            Err(_) => Self::Text(typed.to_owned()),
        })
    }

    fn is_in(&self, name: &str, remarks: &str) -> bool {
        let has = |text: &str| {
            name.contains(text) || to_unicode(name).contains(text) || remarks.contains(text)
        };
        match self {
            Self::Text(text) => has(text),
            Self::Pattern(pattern) => pattern.matches(name),
            Self::Host(host, typed) => host.ascii() == name || has(typed),
        }
    }
}

/// Every term must be there, and none that has `!` before it. Of whole names, any will do.
#[derive(Default)]
pub struct Search {
    required: Vec<Term>,
    hosts: Vec<Term>,
    excluded: Vec<Term>,
}

impl Search {
    pub fn parse(typed: &str) -> Result<Self> {
        let mut search = Self::default();
        let typed = typed.to_lowercase();
        let words = typed.split(|c: char| c.is_whitespace() || c == ',');
        for word in words.filter(|word| !word.is_empty()) {
            if let Some(unwanted) = word.strip_prefix('!').filter(|rest| !rest.is_empty()) {
                search.excluded.push(Term::parse(unwanted)?);
                continue;
            }
            match Term::parse(word)? {
                host @ Term::Host(..) => search.hosts.push(host),
                other => search.required.push(other),
            }
        }
        Ok(search)
    }

    /// `name` is in punycode. `remarks` are its note, and any name that a person gave its campaign.
    pub fn finds(&self, name: &str, remarks: &str) -> bool {
        let remarks = remarks.to_lowercase();
        let is_there = |term: &Term| term.is_in(name, &remarks);
        self.required.iter().all(is_there)
            && (self.hosts.is_empty() || self.hosts.iter().any(is_there))
            && !self.excluded.iter().any(is_there)
    }
}
