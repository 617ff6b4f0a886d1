//! Counts where each word and suffix is met: in feeds, in reported names, and beside brands.

use glyphwatch::lookalike::Ordinary;
use glyphwatch::lookalike::fitting::{Lexicon, STEPS_A_BIT, Word};
use glyphwatch::name::Name;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::corpus::{Corpus, body, fold_of, tokens};
use crate::vocabulary::{self, cost, words};

/// So many of the most visited domains stand for the brands that get imitated.
const WELL_KNOWN_BRANDS: usize = 6000;
const SHORTEST_BRAND: usize = 5;
/// A label that is a word in more of the most visited domains than this is an ordinary word.
const MOST_SITES_OF_A_BRAND: f32 = 25.0;
/// A ratio starts from so many sightings at the usual rate, so that a rare word says little.
const PRIOR_SIGHTINGS: f32 = 1.5;
/// The same for the company that a word keeps.
const PRIOR_NEIGHBOURS: f32 = 6.0;
/// A word that was never in a feed counts as this often.
const UNSEEN: f32 = 0.4;
/// The table is half full with these, and fits in a processor's cache.
const MOST_WORDS: usize = 1 << 17;
/// Each is tried in several variants of a brand, so the lists are short.
const LURE_WORDS: usize = 64;
const ABUSED_SUFFIXES: usize = 40;
/// A rarer word is one campaign's, and a rarer suffix is hardly for sale.
const LEAST_IN_FEEDS: f32 = 30.0;
const SHORTEST_LURE: usize = 3;
/// In eighths of a bit: twice as likely beside a brand as in a feed.
const LEAST_LURE: i8 = 8;
/// In .com there are about two reported names for each of the most visited.
const LEAST_REPORTED_A_SITE: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Feed,
    Reported,
    Popular,
    Host,
    /// A disputed or model-labelled imitation.
    Imitation,
}

/// One name, read as words. The last is its suffix, with a dot in front.
struct Reading {
    source: Source,
    fold: usize,
    words: Vec<String>,
    /// The brand that it imitates, or is named after.
    brand: Option<String>,
}

#[derive(Clone, Default)]
struct Tally {
    in_feeds: f32,
    in_reported: f32,
    in_popular: f32,
    anywhere: f32,
    /// Counted once for each brand, so that one campaign makes no lure.
    beside_brands: f32,
}

pub struct Statistics(Vec<Reading>);

/// The labels of well-known domains that are no ordinary words.
pub fn distinctive_brands(corpus: &Corpus, lexicon: Lexicon) -> Vec<Name> {
    let labels = corpus
        .popular
        .iter()
        .map(|name| name.parts().label)
        .unique();
    let sites = labels.flat_map(|label| words(lexicon, label)).counts();
    let is_distinctive = |name: &&Name| {
        let label = name.parts().label;
        let letters = label.chars().collect_vec();
        let is_one_word = words(lexicon, label).len() == 1;
        letters.len() >= SHORTEST_BRAND
            && letters.iter().all(char::is_ascii_alphabetic)
            && !Ordinary::shipped().is_word(&letters)
            && (!is_one_word
                || sites
                    .get(label)
                    .is_none_or(|&sites| sites as f32 <= MOST_SITES_OF_A_BRAND))
    };
    let top = corpus
        .popular
        .iter()
        .take(WELL_KNOWN_BRANDS)
        .filter(is_distinctive);
    top.unique_by(|name| name.parts().label).cloned().collect()
}

impl Statistics {
    pub fn gather(corpus: &Corpus) -> (Self, Vec<Name>) {
        let sources = [
            (Source::Feed, &corpus.feeds),
            (Source::Reported, &corpus.reported),
            (Source::Popular, &corpus.popular),
            (Source::Host, &corpus.hosts),
        ];
        // A series counts once, however many numbers and suffixes it comes in.
        let mut names = Vec::new();
        for (source, list) in sources {
            let distinct = list
                .iter()
                .unique_by(|name| tokens(&body(name)).collect::<String>());
            names.extend(distinct.map(|name| (source, name)));
        }
        let mut all_tokens = FxHashSet::default();
        for (_, name) in &names {
            all_tokens.extend(tokens(&body(name)).map(str::to_owned));
        }
        let lexicon = vocabulary::learn(&all_tokens.into_iter().sorted().collect_vec());
        let brands = distinctive_brands(corpus, lexicon);
        let labels: FxHashSet<&str> = brands.iter().map(|brand| brand.parts().label).collect();
        let read = |source, name: &Name, text: &str| {
            let mut words = words(lexicon, text);
            let brand = words
                .iter()
                .find(|word| labels.contains(word.as_str()))
                .cloned();
            words.push(format!(".{}", name.parts().top_level()));
            Reading {
                source,
                fold: fold_of(name),
                words,
                brand,
            }
        };
        let mut readings: Vec<_> = names
            .par_iter()
            .map(|&(source, name)| read(source, name, &body(name)))
            .collect();
        for pair in corpus
            .labelled
            .iter()
            .chain(&corpus.sampled)
            .chain(&corpus.sampled_lesser)
            .chain(&corpus.disputed)
            .filter(|pair| pair.is_aimed)
        {
            let label = pair.brand.parts().label;
            if body(&pair.name).contains(label) {
                let rest = body(&pair.name).replace(label, "-");
                readings.push(Reading {
                    brand: Some(label.to_owned()),
                    ..read(Source::Imitation, &pair.name, &rest)
                });
            }
        }
        (Self(readings), brands)
    }

    /// The words that imitators add most, and the suffixes that they use most, beyond what feeds have anyway.
    pub fn favourites(&self) -> (Vec<&str>, Vec<&str>) {
        let tallies = tally(&self.0.iter().collect_vec());
        let words: FxHashMap<_, _> = self.words(None).into_iter().collect();
        let mut lures = Vec::new();
        let mut suffixes = Vec::new();
        for (&text, tally) in &tallies {
            let Some(word) = words.get(text).filter(|_| tally.in_feeds >= LEAST_IN_FEEDS) else {
                continue;
            };
            match text.strip_prefix('.') {
                Some(suffix) if tally.in_reported > LEAST_REPORTED_A_SITE * tally.in_popular => {
                    suffixes.push((tally.in_reported, suffix));
                }
                None if text.len() >= SHORTEST_LURE && word.lure >= LEAST_LURE => {
                    lures.push((tally.beside_brands, text));
                }
                _ => {}
            }
        }
        (
            commonest(lures, LURE_WORDS),
            commonest(suffixes, ABUSED_SUFFIXES),
        )
    }

    /// From every name but those in one fold, if one is given.
    pub fn words(&self, left_out: Option<usize>) -> Vec<(String, Word)> {
        let readings = self
            .0
            .iter()
            .filter(|reading| Some(reading.fold) != left_out)
            .collect_vec();
        let tallies = tally(&readings);
        let mut totals = [Tally::default(), Tally::default()];
        for (word, tally) in &tallies {
            let total = &mut totals[usize::from(word.starts_with('.'))];
            total.in_feeds += tally.in_feeds;
            total.in_reported += tally.in_reported;
            total.beside_brands += tally.beside_brands;
        }
        let mut words: FxHashMap<&str, Word> = FxHashMap::default();
        let commonest = tallies
            .iter()
            .sorted_by(|a, b| b.1.anywhere.total_cmp(&a.1.anywhere).then(a.0.cmp(b.0)));
        for (&text, tally) in commonest.take(MOST_WORDS) {
            let total = &totals[usize::from(text.starts_with('.'))];
            let word = Word {
                cost: cost(tally.in_feeds.max(UNSEEN), total.in_feeds),
                lure: ratio(
                    tally.beside_brands,
                    tally.in_feeds * total.beside_brands / total.in_feeds,
                ),
                abuse: ratio(
                    tally.in_reported,
                    tally.in_feeds * total.in_reported / total.in_feeds,
                ),
                sites: (STEPS_A_BIT * (1.0 + tally.in_popular).log2()) as u8,
                company: 0,
            };
            words.insert(text, word);
        }
        add_company(&mut words, &readings);
        let words = words
            .into_iter()
            .map(|(text, word)| (text.to_owned(), word));
        words
            .sorted_by(|a, b| (a.1.cost, &a.0).cmp(&(b.1.cost, &b.0)))
            .collect()
    }
}

fn commonest(mut counted: Vec<(f32, &str)>, most: usize) -> Vec<&str> {
    counted.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    counted
        .into_iter()
        .take(most)
        .map(|(_, text)| text)
        .collect()
}

fn ratio(seen: f32, expected: f32) -> i8 {
    (STEPS_A_BIT * ((seen + PRIOR_SIGHTINGS) / (expected + PRIOR_SIGHTINGS)).log2()).round() as i8
}

fn tally<'a>(readings: &[&'a Reading]) -> FxHashMap<&'a str, Tally> {
    let mut tallies: FxHashMap<&str, Tally> = FxHashMap::default();
    let mut met = FxHashSet::default();
    for reading in readings {
        for word in &reading.words {
            let tally = tallies.entry(word).or_default();
            match reading.source {
                Source::Feed => tally.in_feeds += 1.0,
                Source::Reported => tally.in_reported += 1.0,
                Source::Popular => tally.in_popular += 1.0,
                Source::Host | Source::Imitation => {}
            }
            tally.anywhere += 1.0;
            // A brand's own domains and hosts show nothing of how it is imitated.
            let may_imitate = !matches!(reading.source, Source::Popular | Source::Host);
            if let Some(brand) = reading
                .brand
                .as_ref()
                .filter(|&brand| may_imitate && brand != word)
            {
                let is_first = met.insert((brand, word));
                tally.beside_brands += if is_first || word.starts_with('.') {
                    1.0
                } else {
                    0.0
                };
            }
        }
    }
    tallies
}

fn add_company(words: &mut FxHashMap<&str, Word>, readings: &[&Reading]) {
    let mut company: FxHashMap<&str, (f32, f32)> = FxHashMap::default();
    for reading in readings
        .iter()
        .filter(|reading| matches!(reading.source, Source::Feed | Source::Reported))
    {
        let lure = |text: &String| {
            words
                .get(text.as_str())
                .map_or(0.0, |word| f32::from(word.lure))
        };
        let all: f32 = reading.words.iter().map(lure).sum();
        for text in &reading.words {
            let (sum, names) = company.entry(text).or_default();
            *sum += all - lure(text);
            *names += 1.0;
        }
    }
    for (text, (sum, names)) in company {
        if let Some(word) = words.get_mut(text) {
            word.company = (4.0 * sum / (names + PRIOR_NEIGHBOURS)).round() as i8;
        }
    }
}
