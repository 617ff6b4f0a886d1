//! Campaigns as a whole: how they have grown, and a table of them.

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::civil::Date;

use super::query::{Query, Rows};
use crate::export::{Cell, Sheet};
use crate::project::{Campaign, CampaignId, Case, Filter, Project, Status};

pub fn titled(project: &Project, title: &str) -> Result<CampaignId> {
    let campaign = project.campaign_titled(title.trim())?;
    campaign.with_context(|| format!("The project has no campaign called “{title}”"))
}

/// How many names arrived on each day that any did, in order.
pub fn growth(cases: &[Case]) -> Vec<(Date, usize)> {
    let names = cases.iter().unique_by(|case| &case.finding.name);
    let by_day = names.map(|case| case.first_seen.day).counts();
    by_day.into_iter().sorted().collect()
}

/// A campaign's names that are in view.
pub struct Overview {
    pub campaign: Campaign,
    pub growth: Vec<(Date, usize)>,
    pub names: usize,
    pub sites: usize,
    pub undecided: usize,
    pub brands: String,
}

/// The worst first.
pub fn in_view(project: &Project, filter: Filter) -> Result<Vec<Overview>> {
    Ok(among(&Query::from(filter).rows(project)?))
}

pub fn among(rows: &Rows) -> Vec<Overview> {
    let mut overviews = Vec::new();
    for row in 0..rows.len() {
        let Some(campaign) = rows.campaign(row) else {
            continue;
        };
        let cases = rows.cases(row);
        let names = cases
            .iter()
            .unique_by(|case| &case.finding.name)
            .collect_vec();
        let brands = cases.iter().flat_map(|case| &case.finding.brand);
        overviews.push(Overview {
            campaign: campaign.clone(),
            growth: growth(cases),
            names: names.len(),
            sites: rows.get(row).map_or(0, |row| row.sites),
            undecided: names
                .iter()
                .filter(|case| case.standing.status == Status::New)
                .count(),
            brands: brands.unique().map(|brand| brand.shown()).join(" "),
        });
    }
    overviews
}

pub fn sheet(campaigns: &[Overview]) -> Sheet<'_> {
    let day = |arrivals: Option<&(Date, usize)>| arrivals.map(|(day, _)| day.to_string());
    Sheet::new(campaigns.len())
        .column("campaign", |row| campaigns[row].campaign.title.as_str())
        .column("names", |row| Cell::Number(campaigns[row].names as f64))
        .column("undecided", |row| {
            Cell::Number(campaigns[row].undecided as f64)
        })
        .column("brands", |row| campaigns[row].brands.as_str())
        .column("first_seen", move |row| day(campaigns[row].growth.first()))
        .column("last_grew", move |row| day(campaigns[row].growth.last()))
        .column("newcomers", |row| {
            campaigns[row].campaign.newcomer_status.map(<&str>::from)
        })
        .column("reason", |row| campaigns[row].campaign.reasons.join(" "))
}

/// Decides the campaign's undecided names that are in view. Returns how many those were.
pub fn decide(project: &mut Project, campaign: CampaignId, status: Status) -> Result<u64> {
    project.write(|project| {
        let filter = Filter {
            campaign: Some(campaign),
            ..Filter::default()
        };
        let rows = Query::from(filter.undecided()).rows(project)?;
        super::decide::decide_rows(project, &rows, &Vec::from_iter(0..rows.len()), status)?;
        Ok(rows.names)
    })
}
