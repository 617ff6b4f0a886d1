//! What each command does to the chosen rows.

use itertools::Itertools;

use super::Lookalikes;
use super::triage::Chosen;
use crate::lookalike::Sensitivity;
use crate::name::Name;
use crate::progress::counted;
use crate::project::{Case, Filter, Resemblance, Slot};
use crate::tasks::query::Query;
use crate::tasks::takedown::Target;
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::screens::Link;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;

const STANDS_ALONE: &str = "This name is in no campaign.";

impl Lookalikes {
    pub(super) fn run_on_rows(
        &mut self,
        command: Command,
        chosen: Chosen,
        shell: &mut Shell,
        store: &Store,
    ) {
        let rows = chosen.rows.clone();
        let cursor = self.selection.cursor().unwrap_or(chosen.positions[0]);
        let Some(case) = rows.leader(cursor) else {
            return;
        };
        match command {
            Command::Mark(status) => {
                self.selection.move_past(&chosen.positions, rows.len());
                self.triage.decide(store, chosen, status);
            }
            Command::Note => self.triage.focus_note = true,
            Command::Copy => copy(shell, chosen.names(), Name::to_string),
            Command::CopyDefanged => copy(shell, chosen.names(), Name::defanged),
            Command::LookUp => dialogs::look_up(shell, "name", chosen.names()),
            Command::Takedown => {
                let parts = chosen.positions.iter().flat_map(|&row| rows.parts(row));
                let sites = parts.unique_by(|part| part[0].finding.name.site());
                dialogs::save_takedown(shell, sites.map(Target::of_row).collect());
            }
            Command::SavePicture => self.inspector.save_picture(shell, store, &case.finding),
            Command::OpenCampaign if rows.is_campaign(cursor) => self.look_into(Filter {
                campaign: case.campaign,
                ..self.query.filter.clone()
            }),
            Command::OpenCampaign | Command::ItsFamily => self.show_family(case, shell, store),
            Command::MoreLikeIt => self.look_into(Filter {
                like: Some(Resemblance::to(case).into()),
                sensitivity: Some(Sensitivity::Broad),
                ..Filter::default()
            }),
            Command::MakeRule => {
                shell.ask(dialogs::NewRule::from_finding(case));
                self.awaits_change = true;
            }
            Command::NameCampaign | Command::MergeCampaigns | Command::SplitCampaign => {
                regroup(command, &chosen, cursor, shell);
                self.awaits_change = true;
            }
            _ => {}
        }
    }

    fn show_family(&mut self, case: &Case, shell: &mut Shell, store: &Store) {
        if case.campaign.is_some() {
            self.look_into(Filter {
                campaign: case.campaign,
                sensitivity: Some(Sensitivity::Broad),
                ..Filter::default()
            });
        } else if store.snapshot.edition(Slot::Families).is_some() {
            shell.request(Request::Follow(Link::FamilyOf(case.finding.name.clone())));
        } else {
            shell.tell(STANDS_ALONE);
        }
    }

    /// Lists other names, and keeps the way back to these.
    fn look_into(&mut self, filter: Filter) {
        if filter == self.query.filter {
            return;
        }
        let row = self
            .selection
            .cursor()
            .and_then(|row| self.current_rows()?.key(row));
        let before = std::mem::replace(&mut self.query, Query::from(filter));
        self.way_back.push((before, row));
    }

    pub(super) fn go_back(&mut self) {
        if let Some((query, row)) = self.way_back.pop() {
            self.query = query;
            self.row_to_find = row;
        } else {
            self.query.filter.campaign = None;
        }
    }
}

fn copy(shell: &mut Shell, names: Vec<Name>, form: fn(&Name) -> String) {
    shell.ctx.copy_text(names.iter().map(form).join("\n"));
    shell.tell(format!("Copied {}.", counted(names.len(), "name")));
}

fn regroup(command: Command, chosen: &Chosen, cursor: usize, shell: &mut Shell) {
    let rows = &chosen.rows;
    let campaigns = chosen
        .positions
        .iter()
        .filter_map(|&row| rows.campaign(row));
    let oldest = campaigns.min_by_key(|campaign| campaign.id);
    match (command, rows.campaign(cursor)) {
        (Command::NameCampaign, Some(campaign)) => dialogs::name_campaign(shell, campaign),
        (Command::MergeCampaigns, _) if chosen.positions.len() > 1 => {
            let title = oldest.map_or("", |campaign| &campaign.title);
            dialogs::merge_campaigns(shell, chosen.names(), title);
        }
        (Command::MergeCampaigns, _) => {
            shell.tell("First select the rows to merge, with Space or Ctrl and a click.")
        }
        (Command::SplitCampaign, _)
            if chosen.positions.iter().any(|&row| rows.is_campaign(row)) =>
        {
            shell.tell("First open the campaign, and select the names that do not belong.");
        }
        (Command::SplitCampaign, _) if oldest.is_some() => {
            dialogs::split_campaign(shell, chosen.names())
        }
        _ => shell.tell(STANDS_ALONE),
    }
}
