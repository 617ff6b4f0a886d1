//! Decides the names that a check brings to a campaign, where the user has asked for that.

use anyhow::Result;
use itertools::Itertools;
use rusqlite::Row;

use super::Project;
use super::campaigns::CampaignId;
use super::columns::parsed;
use super::decisions::{Mark, Status};
use crate::lookalike::Finding;

pub(super) struct Newcomer {
    pub host: i64,
    pub finding: Finding,
    pub campaign: CampaignId,
    /// It has the domain, the label or the numbered series of a name that is there.
    pub is_surely_of_it: bool,
}

impl Project {
    pub(super) fn decide_newcomers(&self, newcomers: Vec<Newcomer>) -> Result<()> {
        // The request lapses if the decision that it followed is taken back.
        let sql =
            "SELECT newcomer_status, newcomer_author FROM campaigns c WHERE id = ? AND EXISTS (
                       SELECT 1 FROM hosts WHERE campaign = c.id AND status = newcomer_status
                   )";
        let read = |row: &Row| Ok((parsed::<Status>(row, 0)?, row.get::<_, String>(1)?));
        for (campaign, mut newcomers) in newcomers.into_iter().into_group_map_by(|one| one.campaign)
        {
            let Some((status, author)) = self.first_row(sql, [campaign.0], read)? else {
                continue;
            };
            // Nobody looks at a dismissed name again, and a mere likeness is not enough for that.
            newcomers.retain(|one| one.is_surely_of_it || status != Status::Dismissed);
            let standings = self.standings(newcomers.iter().map(|one| &one.finding.name))?;
            let mut subjects = Vec::new();
            for (Newcomer { finding, .. }, standing) in newcomers.into_iter().zip(standings) {
                if standing.decided_on.is_none() && standing.hider.is_none() {
                    subjects.push(finding.imitating_site().unwrap_or(finding.name));
                }
            }
            let marks = subjects
                .into_iter()
                .unique()
                .map(|name| Mark::status(name, status));
            self.record(
                &marks.collect_vec(),
                &format!("{author}, for the campaign's newcomers"),
            )?;
        }
        Ok(())
    }
}
