//! Splits a name at its public suffix.

/// `login.acme.co.uk` is the subdomain `login`, the label `acme` and the suffix `co.uk`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts<'a> {
    pub subdomain: &'a str,
    /// For a name that is itself a public suffix, such as `gov.uk`, its first label.
    pub label: &'a str,
    pub suffix: &'a str,
    /// The label and the suffix together.
    pub domain: &'a str,
    /// The suffix is a company's, such as `pages.dev`, and its customers choose the label.
    pub shared_host: bool,
    /// The whole name is a public suffix, so it has no single owner.
    pub is_suffix: bool,
    /// The Public Suffix List has the suffix.
    pub known_suffix: bool,
}

impl<'a> Parts<'a> {
    pub fn of(ascii: &'a str) -> Self {
        let listed = psl::suffix(ascii.as_bytes());
        let listed_len = listed.map_or(0, |suffix| suffix.as_bytes().len());
        let is_suffix = listed_len >= ascii.len();
        let dot = if is_suffix {
            ascii.find('.').unwrap_or(ascii.len())
        } else {
            ascii.len() - listed_len - 1
        };
        let (body, suffix) = (&ascii[..dot], ascii.get(dot + 1..).unwrap_or(""));
        let (subdomain, label) = body.rsplit_once('.').unwrap_or(("", body));
        let section = listed.and_then(|suffix| suffix.typ());
        Self {
            subdomain,
            label,
            suffix,
            domain: &ascii[dot - label.len()..],
            shared_host: section == Some(psl::Type::Private) && !is_suffix,
            is_suffix,
            known_suffix: section.is_some(),
        }
    }

    /// The last label of the name.
    pub fn top_level(&self) -> &'a str {
        self.suffix.rsplit('.').next().unwrap_or("")
    }
}
