//! Which part of a name has one owner.
//!
//! A name's *site* is its registered domain or, on a provider's domain, the tenant's host:
//! `acme.co.uk` for `mail.acme.co.uk`, and `acme.zendesk.com` for `www.acme.zendesk.com`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Name;

static PROVIDERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("providers.txt").lines();
    lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect()
});

/// Whether it is among those that the Public Suffix List lacks.
pub fn is_provider(domain: &str) -> bool {
    PROVIDERS.contains(domain)
}

impl Name {
    /// The shared host or provider's domain that the name is a tenant of.
    pub fn provider(&self) -> Option<&str> {
        let mut parents = self.up_to_domain().skip(1);
        if let Some(provider) = parents.find(|parent| PROVIDERS.contains(parent)) {
            return Some(provider);
        }
        let parts = self.parts();
        parts.shared_host.then_some(parts.suffix)
    }

    /// Whether the hosts under it have many owners, as those under `co.uk` or `zendesk.com` do.
    pub fn is_shared(&self) -> bool {
        self.parts().is_suffix || PROVIDERS.contains(self.ascii())
    }

    pub fn site(&self) -> &str {
        self.up_to_site().last().unwrap_or(self.ascii())
    }

    /// The name, then each parent up to its site.
    pub fn up_to_site(&self) -> impl Iterator<Item = &str> {
        let parents = self.up_to_domain().skip(1);
        let own_parents = parents.take_while(|parent| !PROVIDERS.contains(parent));
        std::iter::once(self.ascii()).chain(own_parents)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_the_registered_domain_or_the_tenant() {
        for (name, site, provider) in [
            ("mail.acme.co.uk", "acme.co.uk", None),
            ("www.acme.pages.dev", "acme.pages.dev", Some("pages.dev")),
            (
                "a.acme.zendesk.com",
                "acme.zendesk.com",
                Some("zendesk.com"),
            ),
            ("acme.my.site.com", "acme.my.site.com", Some("my.site.com")),
            ("zendesk.com", "zendesk.com", None),
        ] {
            let name: Name = name.parse().unwrap();
            assert_eq!((name.site(), name.provider()), (site, provider));
        }
    }
}
