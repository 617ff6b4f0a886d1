//! Takedown packs: the evidence and a draft letter for each name. Names in them are defanged.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::evidence::Comparison;
use super::report::ABOUT_DOTS;
use crate::calendar::{day, spoken, today};
use crate::export::pdf::Block::{self, Facts, Figure, Heading, Note, Text, Title};
use crate::glyph::{FontId, Fonts};
use crate::lookalike::{Kind, Ordinary, Sensitivity};
use crate::lookup::State;
use crate::name::{Name, defang};
use crate::progress::{counted, grouped};
use crate::project::{Case, Filter, Project, Status, StatusChange};

pub const MOST_REQUESTS: usize = 500;
const MOST_OTHER_HOSTS: usize = 20;

/// What one request is about.
pub struct Target {
    /// The worst first. The letter is about the first that may be written against.
    pub hosts: Vec<Name>,
    /// `None` for the one that it imitates most.
    pub brand: Option<Name>,
}

impl Target {
    pub fn of_row(row: &[Case]) -> Self {
        Self {
            hosts: row.iter().map(|case| case.finding.name.clone()).collect(),
            brand: row.first().and_then(|case| case.finding.brand.clone()),
        }
    }
}

impl From<Name> for Target {
    fn from(name: Name) -> Self {
        Self {
            hosts: vec![name],
            brand: None,
        }
    }
}

pub struct Pack {
    pub blocks: Vec<Block>,
    /// Which names got no letter, and why.
    pub remarks: Vec<String>,
}

/// Who can take a name down, without harming anyone else.
enum Addressee {
    /// The whole domain is the imitation.
    Registrar,
    /// It is one tenant among many.
    Provider(String),
    /// It is one host, under a domain that may be honest.
    DomainOwner,
}

/// Fails if no letter can be written at all.
pub fn pack(project: &Project, targets: &[Target]) -> Result<Pack> {
    ensure!(
        targets.len() <= MOST_REQUESTS,
        "That is {}. A pack holds at most {}",
        counted(targets.len(), "request"),
        grouped(MOST_REQUESTS)
    );
    let mut writer = Writer {
        project,
        fonts: project.usable_fonts()?.fonts,
        parents_of_own: project.parents_of_own_names()?,
    };
    let mut blocks = Vec::new();
    let mut refusals = Vec::new();
    for target in targets {
        let mut cases = Vec::new();
        for name in &target.hosts {
            let case = writer.case(name, target.brand.as_ref())?;
            match writer.objection(&case) {
                Some(objection) => refusals.push(format!("{name} {objection}")),
                None => cases.push(case),
            }
        }
        if let Some((case, others)) = cases.split_first() {
            blocks.extend(writer.request(case, others)?);
        }
    }
    if blocks.is_empty() {
        bail!(
            "No letter was written: {}",
            refusals.iter().take(3).join(", and ")
        );
    }
    let remarks = refusals
        .iter()
        .map(|refusal| format!("Left out: {refusal}."));
    Ok(Pack {
        blocks,
        remarks: remarks.collect(),
    })
}

struct Writer<'a> {
    project: &'a Project,
    fonts: Fonts,
    parents_of_own: FxHashSet<String>,
}

impl Writer<'_> {
    fn case(&self, name: &Name, brand: Option<&Name>) -> Result<Case> {
        let standing = self.project.standing(name)?;
        let mut filter = Filter {
            under: Some(name.clone()),
            brand: brand.cloned(),
            sensitivity: Some(Sensitivity::Broad),
            ..Filter::default()
        };
        for hidden_by in [None, standing.hider] {
            filter.hidden_by = hidden_by;
            let cases = self.project.cases(&filter)?;
            let itself = cases.iter().find(|case| case.finding.name == *name);
            // Of a domain, perhaps only a host has been seen.
            let host = cases
                .iter()
                .find(|case| case.finding.name.site() == name.ascii());
            if let Some(case) = itself.or(host) {
                return Ok(case.clone());
            }
        }
        ensure!(!standing.is_own, "{name} is one of your own domains");
        bail!("{name} is not among the project's findings")
    }

    fn objection(&self, case: &Case) -> Option<&'static str> {
        let name = &case.finding.name;
        if case.standing.is_own {
            Some("is one of your own domains")
        } else if self.parents_of_own.contains(name.ascii()) {
            Some("has one of your own hosts under it")
        } else if case.standing.status == Status::Dismissed {
            Some("was dismissed")
        } else if name.is_shared() {
            Some("is shared by many owners")
        } else if case.finding.kinds.has(Kind::Relative) {
            Some("imitates none of your brands, and a letter would say that it does")
        } else {
            None
        }
    }

    fn addressee(&self, case: &Case) -> Result<Addressee> {
        let name = &case.finding.name;
        if let Some(provider) = name.provider() {
            return Ok(Addressee::Provider(provider.to_owned()));
        }
        let domain: Name = name.parts().domain.parse()?;
        let of_domain = self.project.standing(&domain)?;
        let is_all_bad = case.finding.site_imitates() || of_domain.is_proven_bad();
        let may_go = of_domain.is_threat() && !self.parents_of_own.contains(domain.ascii());
        let is_well_known = Ordinary::shipped().is_well_known(domain.ascii());
        Ok(if is_well_known && domain != *name {
            Addressee::Provider(domain.to_string())
        } else if is_all_bad && may_go {
            Addressee::Registrar
        } else {
            Addressee::DomainOwner
        })
    }

    fn brand(&self, case: &Case) -> Result<Name> {
        if let Some(brand) = &case.finding.brand {
            return Ok(brand.clone());
        }
        let only = self.project.brands()?.into_iter().exactly_one().ok();
        only.map(|brand| brand.domain).with_context(|| {
            let name = &case.finding.name;
            format!("{name} stands under no brand. Add it again with the brand that it imitates")
        })
    }

    fn request(&mut self, case: &Case, others: &[Case]) -> Result<Vec<Block>> {
        let name = &case.finding.name;
        let brand = self.brand(case)?;
        let addressee = self.addressee(case)?;
        let prepared = format!("Prepared on {}. {ABOUT_DOTS}", spoken(today()));
        let mut blocks = vec![Title("Takedown request".to_owned()), Note(prepared)];
        if !case.finding.kinds.is_empty()
            && let Some(comparison) = Comparison::covered(&mut self.fonts, &case.finding)
        {
            blocks.push(Figure(
                comparison.picture(&self.fonts, FontId::default()),
                String::new(),
            ));
        }
        let mut facts = self.facts(case, &brand)?;
        if !others.is_empty() {
            let shown = others.iter().take(MOST_OTHER_HOSTS);
            let mut hosts = shown.map(|other| other.finding.name.defanged()).join(", ");
            if others.len() > MOST_OTHER_HOSTS {
                hosts += &format!(" and {} more", grouped(others.len() - MOST_OTHER_HOSTS));
            }
            facts.push(("Also seen", hosts));
        }
        facts.extend(self.lookup_facts(name, &addressee)?);
        blocks.extend([Facts(facts), Heading("Draft letter".to_owned())]);
        blocks.extend(letter(case, &brand, &addressee).map(Text));
        Ok(blocks)
    }

    fn facts(&self, case: &Case, brand: &Name) -> Result<Vec<(&'static str, String)>> {
        let name = &case.finding.name;
        let mut facts = vec![
            ("Name, as registered", name.defanged()),
            ("Name, as it is shown", defang(&name.shown())),
            ("Imitates", defang(&brand.shown())),
        ];
        if !case.finding.kinds.is_empty() {
            facts.push(("What was changed", defang(&case.finding.reason())));
        }
        facts.push(("First seen", spoken(case.first_seen.day)));
        facts.push(("Last seen", spoken(case.last_seen.day)));
        // Notes and authors are for colleagues, so only the dates go outside. Those of decisions
        // that were taken back do not.
        let mut standing_since = Vec::new();
        for decision in self.project.history(name)? {
            if case.standing.decided_on.as_ref() != Some(&decision.mark.name) {
                continue;
            }
            let title = match decision.mark.status {
                StatusChange::Keep => continue,
                StatusChange::Set(Status::Confirmed) => "Confirmed",
                StatusChange::Set(Status::Reported) if case.standing.status == Status::Reported => {
                    "Reported"
                }
                _ => break,
            };
            standing_since.push((title, spoken(day(decision.time))));
        }
        facts.extend(
            standing_since
                .into_iter()
                .rev()
                .unique_by(|&(title, _)| title),
        );
        Ok(facts)
    }

    fn lookup_facts(
        &self,
        name: &Name,
        addressee: &Addressee,
    ) -> Result<Vec<(&'static str, String)>> {
        let seen = self.project.observation(name)?;
        let Some(seen) = seen.filter(|seen| seen.state == State::Registered) else {
            return Ok(Vec::new());
        };
        let mut facts = vec![("Looked up on", spoken(day(seen.when())))];
        for (column, title, value) in seen.facts() {
            let Some(value) = value else { continue };
            match column {
                // These are of the provider's own domain, and its registrar is the wrong one to ask.
                "registrar" | "created" | "abuse"
                    if matches!(addressee, Addressee::Provider(_)) => {}
                "addresses" | "mx" | "ns" => facts.push((title, defang(&value))),
                _ => facts.push((title, value)),
            }
        }
        Ok(facts)
    }
}

fn letter(case: &Case, brand: &Name, addressee: &Addressee) -> [String; 4] {
    let name = &case.finding.name;
    let suspect = name.defanged();
    let domain = defang(name.parts().domain);
    let (to, request) = match addressee {
        Addressee::Registrar => (
            format!("the abuse desk of the registrar of {domain}"),
            format!("suspend {domain}"),
        ),
        Addressee::Provider(provider) => (
            format!("the abuse desk of {}", defang(provider)),
            format!("take down the site at {suspect}"),
        ),
        Addressee::DomainOwner => (
            format!("whoever runs {domain}, or its hosting provider"),
            format!("take down the host {suspect}"),
        ),
    };
    let mut complaint = format!(
        "We are responsible for {}. The name {suspect} imitates it, and we first saw it on {}.",
        defang(&brand.shown()),
        spoken(case.first_seen.day)
    );
    if !case.finding.kinds.is_empty() {
        complaint += &format!(" {}", defang(&case.finding.reason()));
    }
    complaint += " We did not register or authorise it, and we believe that it can mislead people \
        into thinking that they are dealing with us.";
    [
        format!("To {to}:"),
        complaint,
        format!(
            "Please investigate under your abuse policy, {request}, keep the records of whoever \
             set it up, and tell us what you have done."
        ),
        "[Your name, position, organisation and contact details]".to_owned(),
    ]
}
