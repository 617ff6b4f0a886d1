//! A name, taken apart once for all the brands that it comes close to.

use std::ops::Range;

use super::ordinary::is_separator;
use crate::name::{Parts, is_provider, to_unicode};

const WWW: &str = "www.";

/// Positions count the characters of `text`.
pub struct Host<'a> {
    pub parts: Parts<'a>,
    /// The whole name in Unicode.
    pub text: Vec<char>,
    /// What its owner chose: all but the public suffix and a leading `www`.
    pub body: Range<usize>,
    pub label: Range<usize>,
    /// It is on a shared host or a provider's domain.
    pub is_tenant: bool,
}

impl<'a> Host<'a> {
    pub fn new(ascii: &'a str) -> Self {
        let parts = Parts::of(ascii);
        let text: Vec<char> = to_unicode(ascii).chars().collect();
        let length = |part| to_unicode(part).chars().count();
        let end = text.len().saturating_sub(length(parts.suffix) + 1);
        let has_www = !parts.subdomain.is_empty() && ascii.starts_with(WWW);
        let start = if has_www { WWW.len() } else { 0 };
        Self {
            parts,
            is_tenant: parts.shared_host
                || (!parts.subdomain.is_empty() && is_provider(parts.domain)),
            body: start..end,
            label: end.saturating_sub(length(parts.label))..end,
            text,
        }
    }

    /// The stretch, widened to the separators on either side.
    pub fn words_around(&self, stretch: &Range<usize>) -> Range<usize> {
        let before = &self.text[..stretch.start];
        let after = &self.text[stretch.end..];
        let start = before.iter().rposition(|&c| is_separator(c));
        let run_on = after.iter().take_while(|&&c| !is_separator(c)).count();
        start.map_or(0, |separator| separator + 1)..stretch.end + run_on
    }
}
