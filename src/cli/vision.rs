//! `phishgan`, `identify` and `devices`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::args::{self, Brands, Compute, Lists};
use super::output::Output;
use super::terminal::say;
use crate::export::{self};
use crate::lookalike::{MAX_COMPARED, name_character};
use crate::name::{Name, inert};
use crate::progress::Progress;
use crate::tasks::export::Owner;
use crate::tasks::on_device;
use crate::tasks::training::Network;
use crate::tasks::vision::{self, Drawing, Models, USUAL_STRENGTH};

/// Which weights and fonts to use.
#[derive(clap::Args)]
pub struct Weights {
    /// Use this project's fonts and trained models
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Use weights made by `train`
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

pub fn read_weights(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("Cannot read {}", path.display()))
}

impl Weights {
    /// Warns of any character in `text` that no font has.
    pub fn models(&self, network: Network, text: &str) -> Result<Models> {
        let project = args::project(self.project.as_deref())?;
        let mut fonts = args::fonts(project.as_ref())?;
        let missing = crate::import::fonts::cover(&mut fonts, text);
        if let Some(&first) = missing.first() {
            let others = if missing.len() > 1 {
                format!(" or {} others", missing.len() - 1)
            } else {
                String::new()
            };
            say(&format!(
                "warning: no font has {}{others}, so a blank stands there",
                name_character(first)
            ));
        }
        let mut models = Models::new(project.as_ref(), fonts)?;
        if let Some(path) = &self.weights {
            models.replace(network, read_weights(path)?);
        }
        Ok(models)
    }
}

/// Draw pictures of possible fakes of a name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphwatch phishgan acmebank.com --count 8 --out pictures")]
pub struct Phishgan {
    name: String,
    #[arg(long, default_value_t = 8, value_parser = args::between(1, 10_000))]
    count: usize,
    /// The folder for original.png and 1.png, 2.png and so on
    #[arg(long = "out", value_name = "DIR")]
    folder: PathBuf,
    /// A bundled font, or one in the project
    #[arg(long, default_value = "Liberation Sans")]
    font: String,
    /// About what percentage of the letters changes
    #[arg(long, default_value_t = (100.0 * USUAL_STRENGTH) as usize, value_parser = args::between(0, 100))]
    strength: usize,
    #[command(flatten)]
    weights: Weights,
    #[command(flatten)]
    compute: Compute,
}

impl Phishgan {
    pub fn run(self) -> Result<()> {
        let text = self.name.parse::<Name>().map_or_else(
            |_| self.name.trim().to_owned(),
            |name| name.unicode().into_owned(),
        );
        ensure!(
            (1..=MAX_COMPARED).contains(&text.chars().count()),
            "The name must have 1 to {MAX_COMPARED} characters"
        );
        let models = self.weights.models(Network::PhishGan, &text)?;
        let font = models
            .fonts
            .iter()
            .find(|(_, face)| face.name.eq_ignore_ascii_case(&self.font));
        let known = || {
            format!(
                "There is no font “{}”. There are {}",
                inert(&self.font),
                models.fonts.iter().map(|(_, face)| &face.name).join(", ")
            )
        };
        let drawing = Drawing {
            font: font.with_context(known)?.0,
            count: self.count,
            strength: self.strength as f32 / 100.0,
            seed: self.compute.seed,
        };
        let (original, fakes) = vision::fakes(&models, &text, drawing, &self.compute.hardware()?)?;
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("Cannot create the folder {}", self.folder.display()))?;
        let mut named = [("original".to_owned(), &original)]
            .into_iter()
            .chain((1..).map(|number: usize| number.to_string()).zip(&fakes));
        named.try_for_each(|(name, strip)| {
            export::save_png(&strip.on_paper().into(), &self.folder.join(name + ".png"))
        })
    }
}

/// Say which brand each name looks like, by the Homoglyph Identifier alone
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphwatch identify --brands brands.txt suspects.txt --format csv"
)]
pub struct Identify {
    #[command(flatten)]
    brands: Brands,
    #[command(flatten)]
    lists: Lists,
    #[command(flatten)]
    weights: Weights,
    #[command(flatten)]
    compute: Compute,
    #[command(flatten)]
    output: Output,
}

impl Identify {
    pub fn run(self, progress: &Progress) -> Result<()> {
        // With a list of brands, a project gives only its fonts and models.
        let project = args::project(self.weights.project.as_deref())?;
        let brands = match &project {
            Some(project) if !self.brands.are_listed() => project.brands()?,
            _ => self.brands.read(progress)?,
        };
        let names = self.lists.read(false, progress)?.into_distinct();
        let foreign: String = names
            .iter()
            .chain(brands.iter().map(|brand| &brand.domain))
            .filter(|name| name.is_international())
            .map(Name::unicode)
            .collect();
        let (models, hardware) = (
            self.weights.models(Network::Identifier, &foreign)?,
            self.compute.hardware()?,
        );
        let identifier = models.identifier(&hardware)?;
        let identified = on_device(&hardware, || {
            vision::identify(&identifier, &models.fonts, &brands, &names, progress)
        })?;
        let owner = Owner {
            project: project.as_ref(),
            brands: &brands,
        };
        self.output.write(
            &vision::identified_sheet(&names, &identified, &brands),
            owner,
        )
    }
}
