//! Words and suffixes that phishing favours.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

/// Commonest first.
pub const LURE_WORDS: [&str; 62] = [
    "login",
    "secure",
    "support",
    "account",
    "verify",
    "signin",
    "help",
    "service",
    "update",
    "security",
    "online",
    "app",
    "my",
    "www",
    "auth",
    "wallet",
    "pay",
    "billing",
    "confirm",
    "official",
    "info",
    "mail",
    "id",
    "portal",
    "customer",
    "verification",
    "logon",
    "alert",
    "recover",
    "reset",
    "password",
    "unlock",
    "refund",
    "claim",
    "reward",
    "bonus",
    "gift",
    "airdrop",
    "promo",
    "giveaway",
    "member",
    "card",
    "bank",
    "payment",
    "invoice",
    "delivery",
    "parcel",
    "tracking",
    "validate",
    "connect",
    "access",
    "token",
    "user",
    "client",
    "web",
    "sso",
    "notice",
    "restore",
    "suspend",
    "activate",
    "download",
    "free",
];

/// Cheap or lightly policed, and far commoner in phishing reports than among sites that people visit.
pub const ABUSED_SUFFIXES: [&str; 40] = [
    "top", "xyz", "cn", "shop", "online", "site", "info", "cc", "icu", "cfd", "sbs", "live", "vip",
    "click", "buzz", "cyou", "bond", "club", "monster", "rest", "lol", "fun", "store", "space",
    "website", "work", "pw", "tk", "ml", "ga", "cf", "gq", "xin", "win", "bar", "quest", "support",
    "help", "asia", "life",
];

/// The lure words in a piece of a name. A short one counts only when it stands alone, since `id` is in `video`.
pub fn lures_in(text: &str) -> impl Iterator<Item = &'static str> {
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(LURE_WORDS)
            .expect("a few short words")
    });
    let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
    let counts = move |found: &aho_corasick::Match| {
        found.len() > 4 || !(is_letter(found.start().wrapping_sub(1)) || is_letter(found.end()))
    };
    FINDER
        .find_iter(text)
        .filter(counts)
        .map(|found| LURE_WORDS[found.pattern().as_usize()])
}
