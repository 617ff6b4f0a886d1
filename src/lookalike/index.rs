//! Rejects nearly every name without allocating: shared three-letter pieces first, then a bit-parallel edit distance.

use super::ordinary::is_separator;
use super::term::{A_TYPO, Role, SUBDOMAIN_SLACK, Term};
use crate::glyph::{Likeness, is_ideographic};

const BOUNDARY: u8 = 0;
const CLASSES: usize = 32;
const TRIGRAMS: usize = CLASSES.pow(3);
/// A set of terms is stored in blocks that the compiler turns into vector instructions.
type Block = [u64; 4];
const TERMS_A_BLOCK: usize = 256;

/// Characters that are easily taken for each other share a class, so that the swap is free here.
const fn ascii_class(byte: u8) -> u8 {
    let letter = match byte {
        b'0' => b'o',
        b'1' | b'i' => b'l',
        b'3' => b'e',
        b'4' => b'a',
        b'5' => b's',
        b'm' => b'n',
        b'w' => b'v',
        other => other,
    };
    match letter {
        b'a'..=b'z' => letter - b'a' + 1,
        b'2' => 27,
        b'6'..=b'9' => letter - b'6' + 28,
        _ => BOUNDARY,
    }
}

static ASCII_CLASS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = ascii_class(byte as u8);
        byte += 1;
    }
    table
};

/// Writes the classes of `text` between two boundaries.
fn classify(text: &str, likeness: &Likeness, classes: &mut Vec<u8>) {
    classes.clear();
    classes.push(BOUNDARY);
    if text.is_ascii() {
        classes.extend(text.bytes().map(|byte| ASCII_CLASS[usize::from(byte)]));
    } else {
        let drawn = |&c: &char| {
            !crate::name::is_invisible(c) && !unicode_normalization::char::is_combining_mark(c)
        };
        for c in text.chars().filter(drawn) {
            let folded = likeness.fold(c);
            let foreign = |number: u32| (number % 31) as u8 + 1;
            if c == 'ß' {
                classes.extend([ASCII_CLASS[usize::from(b's')]; 2]);
            } else if folded.is_ascii_alphanumeric() || is_separator(folded) {
                classes.push(ASCII_CLASS[folded as usize]);
            } else if is_ideographic(folded) {
                // Two classes, so that a name of two characters has trigrams of its own.
                classes.extend([foreign(folded.into()), foreign(u32::from(folded) / 31)]);
            } else {
                classes.push(foreign(folded.into()));
            }
        }
    }
    classes.push(BOUNDARY);
}

fn trigram(classes: &[u8]) -> usize {
    classes
        .iter()
        .fold(0, |gram, &class| gram * CLASSES + usize::from(class))
        % TRIGRAMS
}

/// A term between two boundaries.
struct Pattern {
    positions: [u64; CLASSES],
    length: u32,
    /// See [`Role::allowance`].
    allowance: u32,
}

impl Pattern {
    fn new(classes: &[u8], role: Role) -> Self {
        let mut positions = [0; CLASSES];
        let classes = &classes[..classes.len().min(64)];
        for (at, &class) in classes.iter().enumerate() {
            positions[usize::from(class)] |= 1 << at;
        }
        let allowance = role.allowance(classes.len() - 2);
        Self {
            positions,
            length: classes.len() as u32,
            allowance,
        }
    }

    fn is_near(&self, text: &[u8], slack: u32) -> bool {
        let allowance = self.allowance + slack;
        let bounded = self.distance::<0>(text);
        // The typos are at least two fewer than the edits with boundaries, and at most as many.
        2 * bounded <= allowance
            || (2 * bounded <= allowance + 2 && bounded + self.distance::<1>(text) <= allowance)
    }

    /// The least edit distance to any stretch of the text: Myers's algorithm with Hyyrö's step for swaps.
    /// `TRIM` is 1 to leave the boundaries out.
    fn distance<const TRIM: u32>(&self, text: &[u8]) -> u32 {
        let length = self.length.saturating_sub(2 * TRIM).max(1);
        let (mut up, mut down, mut diagonal, mut last_equal) = (u64::MAX, 0_u64, 0_u64, 0_u64);
        let (mut distance, mut least) = (length, length);
        let last = 1 << (length - 1);
        for &class in text {
            let equal = self.positions[usize::from(class) % CLASSES] >> TRIM;
            let swapped = ((!diagonal & equal) << 1) & last_equal;
            diagonal = ((equal & up).wrapping_add(up) ^ up) | equal | down | swapped;
            let (rises, falls) = (down | !(diagonal | up), diagonal & up);
            distance = distance + u32::from(rises & last != 0) - u32::from(falls & last != 0);
            least = least.min(distance);
            up = (falls << 1) | !(diagonal | (rises << 1));
            down = diagonal & (rises << 1);
            last_equal = equal;
        }
        least
    }
}

pub struct Index {
    patterns: Vec<Pattern>,
    /// For each trigram, its row in every table of `holders`. Row 0 is empty.
    rows: Vec<u16>,
    /// For each block of terms and each row, the terms that hold that trigram.
    holders: Vec<Vec<Block>>,
    /// The terms so short that one typo leaves a single trigram, or so long that they can spare a third.
    short: Vec<Block>,
    long: Vec<Block>,
}

/// Reused from name to name.
#[derive(Default)]
pub struct Scratch {
    classes: Vec<u8>,
    rows: Vec<u16>,
}

impl Index {
    pub fn new(terms: &[&Term], likeness: &Likeness) -> Self {
        let blocks = terms.len().div_ceil(TERMS_A_BLOCK);
        let empty = vec![Block::default(); blocks];
        let mut index = Self {
            patterns: Vec::new(),
            rows: vec![0; TRIGRAMS],
            holders: vec![Vec::new(); blocks],
            short: empty.clone(),
            long: empty,
        };
        let (mut classes, mut rows) = (Vec::new(), 1);
        for (term, sought) in terms.iter().enumerate() {
            let role = &sought.role;
            let (block, word, bit) = (
                term / TERMS_A_BLOCK,
                term % TERMS_A_BLOCK / 64,
                1 << (term % 64),
            );
            classify(
                &String::from_iter(sought.unbroken()),
                likeness,
                &mut classes,
            );
            index.patterns.push(Pattern::new(&classes, *role));
            classify(&String::from_iter(&sought.text), likeness, &mut classes);
            match (role, classes.len() - 2) {
                (Role::Label | Role::Alias, ..=4) => index.short[block][word] |= bit,
                (Role::Core, 4..) | (_, 8..) => index.long[block][word] |= bit,
                _ => {}
            }
            let mut grams: Vec<usize> = classes.windows(3).map(trigram).collect();
            // A swap spoils four trigrams, which a short term cannot spare, so one of the new ones counts too.
            grams.extend(
                classes
                    .windows(4)
                    .filter(|_| classes.len() < 8 && matches!(role, Role::Label | Role::Alias))
                    .map(|w| trigram(&[w[0], w[2], w[1]])),
            );
            for gram in grams {
                if index.rows[gram] == 0 {
                    index.rows[gram] = rows;
                    rows += 1;
                }
                let (holders, row) = (&mut index.holders[block], usize::from(index.rows[gram]));
                holders.resize(holders.len().max(row + 1), Block::default());
                holders[row][word] |= bit;
            }
        }
        for holders in index.holders.iter_mut() {
            holders.resize(rows.into(), Block::default());
        }
        index
    }

    /// Calls `found`, in order, with each term that `host` comes close to.
    pub fn near(
        &self,
        host: &str,
        likeness: &Likeness,
        scratch: &mut Scratch,
        mut found: impl FnMut(usize),
    ) {
        let Scratch { classes, rows } = scratch;
        classify(host, likeness, classes);
        // The last label is nobody's choice, unless it finishes the brand as in `acme.bank`.
        let body = &classes[..classes[..classes.len() - 1]
            .iter()
            .rposition(|&class| class == BOUNDARY)
            .unwrap_or(0)
            + 1];
        let spills = |pattern: &Pattern| {
            classes.len() == pattern.length as usize + 1 && pattern.distance::<0>(classes) <= 1
        };
        rows.clear();
        rows.extend(body.windows(3).map(|gram| self.rows[trigram(gram)]));
        // A foreign letter may resemble two, and was folded to only one of them.
        let foreign = !host.is_ascii();
        let may_have_subdomain = host.bytes().filter(|&byte| byte == b'.').count() > 1;
        let slack = match (foreign, may_have_subdomain) {
            (true, _) => A_TYPO,
            (_, true) => SUBDOMAIN_SLACK,
            _ => 0,
        };
        for (block, holders) in self.holders.iter().enumerate() {
            let [mut once, mut twice, mut thrice] = [Block::default(); 3];
            for &row in rows.iter() {
                let held = &holders[usize::from(row)];
                for word in 0..held.len() {
                    thrice[word] |= twice[word] & held[word];
                    twice[word] |= once[word] & held[word];
                    once[word] |= held[word];
                }
            }
            for word in 0..once.len() {
                let enough = thrice[word]
                    | (twice[word] & !self.long[block][word])
                    | (once[word] & self.short[block][word]);
                let mut terms = if foreign { once[word] } else { enough };
                while terms != 0 {
                    let term = block * TERMS_A_BLOCK + word * 64 + terms.trailing_zeros() as usize;
                    terms &= terms - 1;
                    if self.patterns[term].is_near(body, slack) || spills(&self.patterns[term]) {
                        found(term);
                    }
                }
            }
        }
    }
}
