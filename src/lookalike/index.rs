//! Rejects nearly every name without allocating: shared three-letter pieces first, then a bit-parallel edit distance.

use super::align::COMMON_CHINESE;
use super::ordinary::is_separator;
use super::term::{A_TYPO, Role, SUBDOMAIN_SLACK, Term};
use crate::glyph::{Likeness, is_ideographic};

const BOUNDARY: u8 = 0;
const CLASSES: usize = 32;
const TRIGRAMS: usize = CLASSES.pow(3);
/// A set of terms is stored in blocks that the compiler turns into vector instructions.
type Block = [u64; 8];
const TERMS_A_BLOCK: usize = 512;
/// So many terms are compared with a name at once.
const LANES: usize = 8;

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

    /// `bounded` is its distance to the text, boundaries included.
    fn is_near(&self, bounded: u32, text: &[u8], slack: u32) -> bool {
        let allowance = self.allowance + slack;
        // The typos are at least two fewer than the edits with boundaries, and at most as many.
        2 * bounded <= allowance
            || (2 * bounded <= allowance + 2 && bounded + self.distance::<1>(text) <= allowance)
    }

    fn distance<const TRIM: u32>(&self, text: &[u8]) -> u32 {
        let [distance] = distances::<1, TRIM>([self], text);
        distance
    }
}

/// The least edit distance of each pattern to any stretch of the text: Myers's algorithm with
/// Hyyrö's step for swaps, in the lanes of a vector. `TRIM` is 1 to leave the boundaries out.
#[inline(always)]
fn distances<const N: usize, const TRIM: u32>(patterns: [&Pattern; N], text: &[u8]) -> [u32; N] {
    let lengths = patterns.map(|pattern| u64::from(pattern.length.saturating_sub(2 * TRIM).max(1)));
    let mut up = [u64::MAX; N];
    let [mut down, mut diagonal, mut last_equal] = [[0_u64; N]; 3];
    let mut distance = lengths;
    let mut least = lengths;
    for &class in text {
        let equal = patterns.map(|pattern| pattern.positions[usize::from(class) % CLASSES] >> TRIM);
        for lane in 0..N {
            let swapped = ((!diagonal[lane] & equal[lane]) << 1) & last_equal[lane];
            let carried = (equal[lane] & up[lane]).wrapping_add(up[lane]) ^ up[lane];
            diagonal[lane] = carried | equal[lane] | down[lane] | swapped;
            let rises = down[lane] | !(diagonal[lane] | up[lane]);
            let falls = diagonal[lane] & up[lane];
            let last = lengths[lane] - 1;
            distance[lane] = distance[lane] + (rises >> last & 1) - (falls >> last & 1);
            least[lane] = least[lane].min(distance[lane]);
            up[lane] = (falls << 1) | !(diagonal[lane] | (rises << 1));
            down[lane] = diagonal[lane] & (rises << 1);
        }
        last_equal = equal;
    }
    least.map(|least| least as u32)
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
    has_ideographs: bool,
}

/// Reused from name to name.
#[derive(Default)]
pub struct Scratch {
    classes: Vec<u8>,
    rows: Vec<u16>,
    candidates: Vec<usize>,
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
            has_ideographs: terms.iter().any(|term| term.is_ideographic()),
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

    /// The terms that `host` comes close to, in order.
    pub fn near(&self, host: &str, likeness: &Likeness, scratch: &mut Scratch) -> Vec<usize> {
        // Folding Chinese is slow, and no other term is near it.
        if !self.has_ideographs
            && !host.is_ascii()
            && host.contains(|c| COMMON_CHINESE.contains(&c))
        {
            let rest = host.replace(|c| COMMON_CHINESE.contains(&c), "-");
            classify(&rest, likeness, &mut scratch.classes);
        } else {
            classify(host, likeness, &mut scratch.classes);
        }
        near(self, host, scratch)
    }

    /// Adds the terms that share enough trigrams with a name, or any at all.
    #[inline(always)]
    fn add_candidates(&self, rows: &[u16], takes_any: bool, candidates: &mut Vec<usize>) {
        let any = if takes_any { u64::MAX } else { 0 };
        for (block, holders) in self.holders.iter().enumerate() {
            let [mut once, mut twice, mut thrice] = [Block::default(); 3];
            for &row in rows {
                let held = &holders[usize::from(row)];
                for word in 0..held.len() {
                    thrice[word] |= twice[word] & held[word];
                    twice[word] |= once[word] & held[word];
                    once[word] |= held[word];
                }
            }
            let mut enough = Block::default();
            for word in 0..enough.len() {
                let needs_one = self.short[block][word] | any;
                enough[word] = thrice[word]
                    | (twice[word] & !self.long[block][word])
                    | (once[word] & needs_one);
            }
            if enough == Block::default() {
                continue;
            }
            for (word, mut terms) in enough.into_iter().enumerate() {
                while terms != 0 {
                    let bit = terms.trailing_zeros() as usize;
                    candidates.push(block * TERMS_A_BLOCK + word * 64 + bit);
                    terms &= terms - 1;
                }
            }
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2"))]
fn near(index: &Index, host: &str, scratch: &mut Scratch) -> Vec<usize> {
    let Scratch {
        classes,
        rows,
        candidates,
    } = scratch;
    // The last label is nobody's choice, unless it finishes the brand as in `acme.bank`.
    let is_boundary = |&class: &u8| class == BOUNDARY;
    let last_dot = classes[..classes.len() - 1].iter().rposition(is_boundary);
    let body = &classes[..=last_dot.unwrap_or(0)];
    let spills = |pattern: &Pattern| {
        classes.len() == pattern.length as usize + 1 && pattern.distance::<0>(classes) <= 1
    };
    rows.clear();
    rows.extend(body.windows(3).map(|gram| index.rows[trigram(gram)]));
    // A foreign letter may resemble two, and was folded to only one of them.
    let is_foreign = !host.is_ascii() && host.chars().any(|c| !c.is_ascii() && !is_ideographic(c));
    candidates.clear();
    index.add_candidates(rows, is_foreign, candidates);

    let mut near = Vec::new();
    if candidates.is_empty() {
        return near;
    }
    let may_have_subdomain = host.bytes().filter(|&byte| byte == b'.').count() > 1;
    let slack = match (is_foreign, may_have_subdomain) {
        (true, _) => A_TYPO,
        (_, true) => SUBDOMAIN_SLACK,
        _ => 0,
    };
    for terms in candidates.chunks(LANES) {
        let in_lane = |lane: usize| &index.patterns[terms[lane.min(terms.len() - 1)]];
        let patterns: [_; LANES] = std::array::from_fn(in_lane);
        let bounded = distances::<LANES, 0>(patterns, body);
        for (lane, &term) in terms.iter().enumerate() {
            if patterns[lane].is_near(bounded[lane], body, slack) || spills(patterns[lane]) {
                near.push(term);
            }
        }
    }
    near
}
