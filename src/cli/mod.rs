//! The command line, for scripts. Each command calls the same task as the window.

mod args;
mod classify;
mod families;
mod lookup;
mod names;
mod scan;
mod terminal;
mod train;
mod triage;
mod variants;
mod vision;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::progress::Progress;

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
    Findings(scan::Findings),
    Mark(triage::MarkNames),
    Report(triage::Report),
    Variants(variants::Variants),
    Compare(names::Compare),
    Phishgan(vision::Phishgan),
    Identify(vision::Identify),
    Train(train::Train),
    Cluster(families::Cluster),
    Predict(families::Predict),
    Expand(families::Expand),
    Classify(classify::Classify),
    Lookup(lookup::Lookup),
    /// List the devices that models can run on
    Devices,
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
            Self::Report(command) => command.run(),
            Self::Variants(command) => command.run(progress),
            Self::Phishgan(command) => command.run(),
            Self::Identify(command) => command.run(progress),
            Self::Train(command) => command.run(progress),
            Self::Cluster(command) => command.run(progress),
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
            Self::Devices => vision::devices(),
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
    let Arguments {
        project,
        example,
        command,
    } = Arguments::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let outcome = match (command, project) {
        (Some(command), _) => terminal::with_progress(|progress| {
            given
                .subcommand()
                .map(|(_, given)| args::check_out(given))
                .transpose()?;
            command.run(progress)
        }),
        (None, Some(path)) => {
            // A mistyped command would otherwise open a window in the middle of a script.
            if !path.exists() && path.extension().is_none() {
                wrong_usage(&format!(
                    "“{}” is neither a command nor a project file",
                    crate::name::inert(&path.to_string_lossy())
                ));
            }
            open_window(Start::Project(path))
        }
        (None, None) => open_window(if example {
            Start::Example
        } else {
            Start::LastProject
        }),
    };
    match outcome {
        Err(error) if !terminal::is_closed_pipe(&error) => {
            let way_on = if error.is::<crate::compute::DeviceFailed>() {
                ". Use --device cpu, with --resume if it was training"
            } else {
                ""
            };
            terminal::say(&format!("error: {}{way_on}", crate::tasks::message(&error)));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
