//! Lines of hosts files, Adblock lists and dnsmasq settings. Each line says for itself which it is.

use super::batch::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub enum Syntax {
    #[strum(to_string = "Hosts file")]
    Hosts,
    #[strum(to_string = "Adblock list")]
    Adblock,
    #[strum(to_string = "dnsmasq list")]
    Dnsmasq,
}

const EXCEPTION: &str = "it is an exception, not an entry";
const PARTIAL: &str = "it is a rule about part of a site, not a whole name";

/// The names that a line blocks, or why it is no entry.
pub type Rule<'a> = (Syntax, Result<Vec<&'a str>, &'static str>);

/// `None` for a line in none of these forms.
pub fn rule(line: &str) -> Option<Rule<'_>> {
    hosts(line)
        .or_else(|| dnsmasq(line))
        .or_else(|| adblock(line))
}

fn hosts(line: &str) -> Option<Rule<'_>> {
    let (address, rest) = line.split_once([' ', '\t'])?;
    address
        .split('%')
        .next()?
        .parse::<std::net::IpAddr>()
        .ok()?;
    // Every hosts file starts by naming the machine itself.
    let is_local = |name: &str| {
        [
            "localhost",
            "localhost.localdomain",
            "local",
            "broadcasthost",
            "0.0.0.0",
        ]
        .contains(&name)
            || name.starts_with("ip6-")
    };
    Some((
        Syntax::Hosts,
        Ok(words(rest).filter(|name| !is_local(name)).collect()),
    ))
}

fn dnsmasq(line: &str) -> Option<Rule<'_>> {
    let (option, rest) = line
        .split_once("=/")
        .filter(|(option, _)| ["server", "address", "local"].contains(option))?;
    let (names, target) = rest.split_whitespace().next()?.rsplit_once('/')?;
    // With a server after it, the name is sent there and not blocked.
    let blocks = option == "address" || ["", "0.0.0.0", "::"].contains(&target);
    Some((
        Syntax::Dnsmasq,
        if blocks {
            Ok(names
                .split('/')
                .map(|name| name.trim_start_matches('.'))
                .collect())
        } else {
            Err(EXCEPTION)
        },
    ))
}

fn adblock(line: &str) -> Option<Rule<'_>> {
    let hides_elements = || {
        line.find('#').is_some_and(|at| {
            !line[..at].contains([' ', '\t', '/'])
                && ["##", "#@#", "#?#", "#$#", "#%#"]
                    .iter()
                    .any(|sign| line[at..].starts_with(sign))
        })
    };
    let names = match line.strip_prefix("||") {
        Some(rule) => match rule.split_once('$').unwrap_or((rule, "")) {
            (_, options) if options.split(',').any(|option| option == "badfilter") => {
                Err(EXCEPTION)
            }
            (pattern, _) => Some(pattern.trim_end_matches(['^', '|', '/']))
                .filter(|name| !name.contains(['/', '?', '^']))
                .map(|name| vec![name])
                .ok_or(PARTIAL),
        },
        None if line.starts_with("@@") => Err(EXCEPTION),
        None if line.starts_with("[Adblock") || line.starts_with("[uBlock") => Ok(Vec::new()),
        None if hides_elements() => Err(PARTIAL),
        None => return None,
    };
    Some((Syntax::Adblock, names))
}
