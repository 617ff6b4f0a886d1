//! DNS master files (RFC 1035): a registry's zone, whose delegations are its names, and response policy zones.

use super::column::is_plainly_a_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Kind {
    #[strum(to_string = "Zone file")]
    Delegations,
    #[strum(to_string = "Response policy zone")]
    Policy,
}

/// What lines inherit from those before them.
#[derive(Default)]
pub struct Zone {
    origin: String,
    apex: Option<String>,
    /// In lower case, without the final dot.
    owner: String,
    owner_is_listed: bool,
    in_parentheses: bool,
}

struct Record<'a> {
    kind: &'a str,
    data: &'a str,
}

fn is(word: &str, options: &[&str]) -> bool {
    options
        .iter()
        .any(|option| word.eq_ignore_ascii_case(option))
}

impl Zone {
    /// `None` if the lines are not a zone's.
    pub fn kind_of<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Kind> {
        let (mut zone, mut counts, mut content) = (Self::default(), [0_usize; 4], 0);
        for line in lines
            .filter(|line| !line.trim_start().starts_with([';', '#']) && !line.trim().is_empty())
        {
            content += usize::from(!zone.in_parentheses && !line.starts_with('$'));
            let Some(Record { kind, data }) = zone.record(line) else {
                continue;
            };
            let is_policy =
                is(kind, &["CNAME"]) && (matches!(data, "." | "*.") || data.starts_with("rpz-"));
            let redirects =
                is(kind, &["CNAME", "A", "AAAA"]) && is_plainly_a_name(zone.below_apex());
            for (count, applies) in counts.iter_mut().zip([
                true,
                is_policy,
                redirects,
                is(kind, &["NS"]) && !zone.is_at_apex(),
            ]) {
                *count += usize::from(applies);
            }
        }
        let [records, policies, redirects, delegations] = counts;
        (2 * records > content).then_some(
            if delegations == 0
                && (policies > 0 || (2 * redirects > records && zone.apex.is_some()))
            {
                Kind::Policy
            } else {
                Kind::Delegations
            },
        )
    }

    fn is_at_apex(&self) -> bool {
        self.owner == *self.apex.as_ref().unwrap_or(&self.origin)
    }

    fn below_apex(&self) -> &str {
        let apex = self.apex.as_ref().unwrap_or(&self.origin);
        self.owner
            .strip_suffix(apex.as_str())
            .and_then(|rest| rest.strip_suffix('.'))
            .unwrap_or(&self.owner)
    }

    fn absolute(&self, name: &str, into: &mut String) {
        into.clear();
        match name.strip_suffix('.') {
            Some(name) => into.push_str(name),
            None if name == "@" => into.push_str(&self.origin),
            None => into.extend([
                name,
                if self.origin.is_empty() { "" } else { "." },
                &self.origin,
            ]),
        }
        into.make_ascii_lowercase();
    }

    fn record<'a>(&mut self, line: &'a str) -> Option<Record<'a>> {
        let continued = self.in_parentheses;
        let mut line = line;
        if let Some(first) = memchr::memchr3(b';', b'(', b')', line.as_bytes()) {
            let (mut quoted, mut escaped) = (false, false);
            for (at, c) in line.char_indices() {
                match c {
                    _ if std::mem::take(&mut escaped) => {}
                    '\\' => escaped = true,
                    '"' => quoted = !quoted,
                    '(' | ')' if !quoted => self.in_parentheses = c == '(',
                    ';' if !quoted && at >= first => {
                        line = &line[..at];
                        break;
                    }
                    _ => {}
                }
            }
        }
        let mut words = line.split_ascii_whitespace().filter(|_| !continued);
        if !line.starts_with([' ', '\t']) {
            let first = words.next()?;
            if first.starts_with('$') {
                let mut origin = String::new();
                self.absolute(
                    words.next().filter(|_| is(first, &["$ORIGIN"]))?,
                    &mut origin,
                );
                self.origin = origin;
                return None;
            }
            // Most lines of a large zone repeat the owner of the one before.
            if first
                .strip_suffix('.')
                .is_none_or(|name| !name.eq_ignore_ascii_case(&self.owner))
            {
                let mut owner = String::with_capacity(first.len() + self.origin.len() + 1);
                self.absolute(first, &mut owner);
                self.owner_is_listed &= owner == self.owner;
                self.owner = owner;
            }
        }
        let kind = words
            .find(|word| !word.starts_with(|c: char| c.is_ascii_digit()) && !is(word, &["IN"]))?;
        let known = is(
            kind,
            &[
                "NS",
                "A",
                "AAAA",
                "DS",
                "RRSIG",
                "NSEC",
                "NSEC3",
                "NSEC3PARAM",
                "DNSKEY",
                "SOA",
                "CNAME",
                "TXT",
                "MX",
                "ZONEMD",
            ],
        );
        if is(kind, &["SOA"]) {
            self.apex = Some(self.owner.clone());
        }
        Some(Record {
            kind,
            data: words.next().filter(|_| known)?,
        })
    }

    /// The name that a line adds, or with `true` one that it exempts from a policy.
    pub fn entry(&mut self, line: &str, zone: Kind) -> Option<(&str, bool)> {
        let Record { kind, data } = self.record(line)?;
        if self.owner_is_listed
            || self.is_at_apex()
            || (zone == Kind::Delegations && !is(kind, &["NS"]))
        {
            return None;
        }
        self.owner_is_listed = true;
        if zone == Kind::Delegations {
            return Some((&self.owner, false));
        }
        // Triggers such as `.rpz-ip` and `.rpz-nsdname` are about addresses and servers, not about the name.
        let name = self.below_apex();
        Some((
            name,
            is(data, &["rpz-passthru."])
                || name
                    .rsplit('.')
                    .next()
                    .is_some_and(|last| last.starts_with("rpz-")),
        ))
    }
}
