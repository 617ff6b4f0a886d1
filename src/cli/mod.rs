//! The command line, for scripts. Each command calls the same task as the window.

mod args;
mod backup;
mod brands;
mod campaigns;
mod choice;
mod classify;
mod devices;
mod families;
mod findings;
mod learning;
mod lookup;
mod mark;
mod merge;
mod names;
mod output;
mod relatives;
mod report;
mod scan;
mod terminal;
mod train;
mod variants;
mod vision;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::compute::DeviceFailed;
use crate::progress::Progress;
use crate::tasks::brands::LooksLikeAFeed;
use crate::tasks::home::Home;
use crate::tasks::{log, message};

/// Shows which domains imitate yours, what the next ones may look like, and why.
///
/// Without a command, opens the window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 110)]
#[command(
    after_help = "Examples:\n  glyphwatch --example\n  glyphwatch scan --brands brands.txt feed.txt\n  glyphwatch predict --help"
)]
struct Arguments {
    /// The project to open in the window
    project: Option<PathBuf>,
    /// Open the example in the window
    #[arg(long, conflicts_with = "project")]
    example: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Names(names::Names),
    Scan(scan::Scan),
    Findings(findings::Findings),
    Mark(mark::MarkNames),
    Campaigns(campaigns::Campaigns),
    Brands(brands::Brands),
    Learning(learning::Learning),
    Report(report::Report),
    Backup(backup::Backup),
    Merge(merge::Merge),
    Variants(variants::Variants),
    Compare(names::Compare),
    Phishgan(vision::Phishgan),
    Identify(vision::Identify),
    Train(train::Train),
    Cluster(families::Cluster),
    Relatives(relatives::Relatives),
    Follow(relatives::Follow),
    Predict(families::Predict),
    Expand(families::Expand),
    Classify(classify::Classify),
    Lookup(lookup::Lookup),
    Devices(devices::Devices),
    /// Print the last week's log, to send with a report of a fault
    Log,
    /// Print a script that completes commands in a shell
    #[command(
        after_help = "Example:\n  glyphwatch completions bash > ~/.local/share/bash-completion/completions/glyphwatch"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, progress: &Progress) -> Result<()> {
        match self {
            Self::Names(command) => command.run(progress),
            Self::Scan(command) => command.run(progress),
            Self::Findings(command) => command.run(),
            Self::Mark(command) => command.run(),
            Self::Campaigns(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Learning(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Variants(command) => command.run(progress),
            Self::Phishgan(command) => command.run(),
            Self::Identify(command) => command.run(progress),
            Self::Train(command) => command.run(progress),
            Self::Cluster(command) => command.run(progress),
            Self::Relatives(command) => command.run(progress),
            Self::Follow(command) => command.run(progress),
            Self::Predict(command) => command.run(progress),
            Self::Expand(command) => command.run(),
            Self::Classify(command) => command.run(progress),
            Self::Lookup(command) => command.run(progress),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut Arguments::command(),
                    "glyphwatch",
                    &mut script,
                );
                Ok(std::io::Write::write_all(&mut std::io::stdout(), &script)?)
            }
            Self::Brands(command) => command.run(progress),
            Self::Backup(command) => command.run(),
            Self::Log => log::write(&Home::of_user()?, &mut std::io::stdout().lock()),
            Self::Devices(command) => command.run(progress),
            Self::Compare(command) => command.run(progress),
        }
    }
}

/// What the window shows first.
#[derive(Clone)]
pub enum Start {
    LastProject,
    Project(PathBuf),
    Example,
}

fn wrong_usage(problem: &str) -> ! {
    Arguments::command()
        .error(clap::error::ErrorKind::InvalidValue, problem)
        .exit()
}

pub fn main(open_window: fn(Start) -> Result<()>) -> ExitCode {
    let given = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    if let Ok(home) = Home::of_user() {
        log::start(&home);
        crate::project::remember_sound_files_in(home.stamps());
    }
    // A panic comes back to the user as one line, like any other error.
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    let started = std::time::Instant::now();
    let outcome = match (arguments.command, given.subcommand()) {
        (Some(command), Some((_, given))) => terminal::with_progress(|progress| {
            output::check_out(given)?;
            command.run(progress)
        }),
        _ => crate::panics::guarded(|| open_window(start(arguments.project, arguments.example))),
    };
    let command = given.subcommand_name().unwrap_or("the window");
    tracing::info!(command, is_ok = outcome.is_ok(), took = ?started.elapsed(), "ended");
    match outcome {
        Err(error) if !terminal::is_closed_pipe(&error) => {
            terminal::say(&format!("error: {}{}", message(&error), way_on(&error)));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn start(project: Option<PathBuf>, example: bool) -> Start {
    match project {
        // A mistyped command would otherwise open a window in the middle of a script.
        Some(path) if !path.exists() && path.extension().is_none() => {
            let typed = crate::name::inert(&path.to_string_lossy()).into_owned();
            wrong_usage(&format!(
                "“{typed}” is neither a command nor a project file"
            ))
        }
        Some(path) => Start::Project(path),
        None if example => Start::Example,
        None => Start::LastProject,
    }
}

/// What to do about an error, where that is an option of the command line's.
fn way_on(error: &anyhow::Error) -> &'static str {
    if error.is::<DeviceFailed>() {
        ". Use --device cpu, with --resume if it was training"
    } else if error.is::<LooksLikeAFeed>() {
        ". Are the files swapped? If they are your brands, add --force"
    } else {
        ""
    }
}
