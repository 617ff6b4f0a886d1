//! How alike two characters look: measured pixels first, then Unicode's confusables.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::fonts::FontId;
use super::han;
use super::ideographs::is_ideographic;
use super::measure::Pair;

/// Pairs of letters that run together into one, with their likeness to it.
pub const SEQUENCES: [([char; 2], char, f32); 13] = [
    (['r', 'n'], 'm', 0.92),
    (['v', 'v'], 'w', 0.88),
    (['c', 'l'], 'd', 0.8),
    (['n', 'n'], 'm', 0.78),
    (['r', 'r'], 'm', 0.66),
    (['l', 'o'], 'b', 0.6),
    (['o', 'l'], 'd', 0.6),
    (['l', 'c'], 'k', 0.62),
    (['r', 'i'], 'n', 0.6),
    (['a', 'e'], 'æ', 0.88),
    (['o', 'e'], 'œ', 0.88),
    (['s', 's'], 'ß', 0.88),
    (['ь', 'і'], 'ы', 0.88),
];

/// For a pair that Unicode calls confusable, where no font measures it higher.
const CONFUSABLE: f32 = 0.85;
/// For letters that differ only by accents.
const ACCENTED: f32 = 0.7;

/// A character that can pass for another.
#[derive(Clone, Debug, PartialEq)]
pub struct StandIn {
    pub character: char,
    /// In the font where it is most deceptive.
    pub likeness: f32,
    /// Each font in which it was measured as alike. Empty if only Unicode's tables link the two.
    pub by_font: Vec<(FontId, f32)>,
}

pub struct Likeness {
    /// Sorted.
    pairs: Cow<'static, [Pair]>,
}

impl Likeness {
    pub(super) fn bundled() -> Self {
        #[repr(C, align(4))]
        struct Aligned<T: ?Sized>(T);
        static TABLE: &Aligned<[u8]> =
            &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/likeness.bin")));
        Self {
            pairs: Cow::Borrowed(bytemuck::cast_slice(&TABLE.0)),
        }
    }

    pub(super) fn extended(&self, mut pairs: Vec<Pair>) -> Self {
        pairs.extend_from_slice(&self.pairs);
        pairs.sort_unstable();
        Self {
            pairs: Cow::Owned(pairs),
        }
    }

    fn passes_for(&self, other: char) -> &[Pair] {
        let from = &self.pairs[self.pairs.partition_point(|pair| pair.other < other.into())..];
        &from[..from.partition_point(|pair| pair.other == u32::from(other))]
    }

    fn measured(&self, target: char, other: char) -> impl Iterator<Item = (FontId, f32)> {
        let pairs = self.passes_for(other);
        let from = &pairs[pairs.partition_point(|pair| pair.target < target.into())..];
        from.iter()
            .take_while(move |pair| pair.target == u32::from(target))
            .map(|pair| (FontId(pair.font), f32::from(pair.percent) / 100.0))
    }

    /// Whether the lookalikes of this ideograph are known.
    pub(super) fn has_measured(&self, ideograph: char) -> bool {
        self.measured(ideograph, ideograph).next().is_some()
    }

    /// How well `other` passes for `target` in the most deceptive font, from 0 to 1.
    pub fn of(&self, target: char, other: char) -> f32 {
        if target == other {
            return 1.0;
        }
        let drawn = self
            .measured(target, other)
            .chain(self.measured(other, target))
            .map(|(_, likeness)| likeness);
        drawn.fold(by_unicode(target, other), f32::max)
    }

    /// The likeness in one font, if that font has both characters and draws them alike.
    pub fn in_font(&self, target: char, other: char, font: FontId) -> Option<f32> {
        self.measured(target, other)
            .chain(self.measured(other, target))
            .find(|&(id, _)| id == font)
            .map(|(_, likeness)| likeness)
    }

    /// The ASCII letter or digit that `c` is most readily taken for, or else its plainest form.
    pub fn fold(&self, c: char) -> char {
        if c.is_ascii() {
            return c;
        }
        let base = unaccented(c);
        if base.is_ascii() {
            return base;
        }
        if is_ideographic(base)
            && let Some(measured) = self.closest_measured(base)
        {
            return prototype(unaccented(measured));
        }
        let prototype = prototype(base);
        let ascii = self
            .passes_for(base)
            .iter()
            .take_while(|pair| pair.target < 128);
        match ascii.max_by_key(|pair| pair.percent) {
            Some(pair) if pair.percent >= 90 || (pair.percent >= 60 && !prototype.is_ascii()) => {
                char::from(pair.target as u8)
            }
            _ => prototype,
        }
    }

    /// Among the ideographs whose lookalikes are known, which include each of those itself.
    fn closest_measured(&self, ideograph: char) -> Option<char> {
        let pairs = self.passes_for(ideograph).iter();
        let pairs = pairs.chain(self.passes_for(prototype(ideograph)));
        let is_itself = |pair: &Pair| pair.other == pair.target;
        let closest = pairs.max_by_key(|pair| (is_itself(pair), pair.percent))?;
        char::from_u32(closest.target)
    }

    /// Everything that can pass for `target`, most alike first.
    pub fn stand_ins(&self, target: char) -> Vec<StandIn> {
        let base = unaccented(target);
        let drawn = self
            .pairs
            .iter()
            .filter(|pair| pair.target == u32::from(target))
            .map(|pair| pair.other);
        let drawn = drawn
            .chain(self.passes_for(target).iter().map(|pair| pair.target))
            .filter_map(char::from_u32);
        let listed = BY_PROTOTYPE
            .get(&prototype(base))
            .into_iter()
            .flatten()
            .copied();
        let stand_in = |character| StandIn {
            character,
            likeness: self.of(target, character),
            by_font: self
                .measured(target, character)
                .chain(self.measured(character, target))
                .unique_by(|&(font, _)| font)
                .collect(),
        };
        let all = drawn
            .chain(listed)
            .chain(han::forms(base))
            .chain([base])
            .filter(|&c| c != target)
            .unique()
            .map(stand_in);
        all.filter(|found| found.likeness > 0.0)
            .sorted_by(|a, b| {
                b.likeness
                    .total_cmp(&a.likeness)
                    .then(a.character.cmp(&b.character))
            })
            .collect()
    }
}

/// Letters and digits of the first Unicode plane, by the prototype of their unaccented form.
static BY_PROTOTYPE: LazyLock<FxHashMap<char, Vec<char>>> = LazyLock::new(|| {
    let mut groups = FxHashMap::<char, Vec<char>>::default();
    let ideograph = |c: char| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{ac00}'..);
    for c in
        ('0'..='\u{abff}').filter(|&c| !ideograph(c) && c.is_alphanumeric() && !c.is_uppercase())
    {
        let key = prototype(unaccented(c));
        if key != c {
            groups.entry(key).or_insert_with(|| vec![key]).push(c);
        }
    }
    groups
});

/// Whether Unicode's tables link the two, and not only their pixels.
pub fn is_confusable(target: char, other: char) -> bool {
    by_unicode(target, other) > 0.0
}

fn by_unicode(target: char, other: char) -> f32 {
    let (target_base, other_base) = (unaccented(target), unaccented(other));
    let alike = target_base == other_base || prototype(target_base) == prototype(other_base);
    match (alike, target_base == target && other_base == other) {
        (false, _) => 0.0,
        (true, true) => CONFUSABLE,
        (true, false) => ACCENTED,
    }
}

fn unaccented(c: char) -> char {
    [c].into_iter()
        .nfd()
        .filter(|&part| !is_combining_mark(part))
        .exactly_one()
        .unwrap_or(c)
}

/// The one character that UTS 39 reduces `c` to, in lower case and in the first of its Chinese forms.
fn prototype(c: char) -> char {
    let reduced = match skeleton(c.encode_utf8(&mut [0; 4])).as_str() {
        "rn" => 'm',
        reduced => reduced.chars().exactly_one().unwrap_or(c),
    };
    han::forms(reduced).next().unwrap_or(reduced)
}

/// The UTS 39 skeleton in lower case, without accents: equal for names that Unicode calls confusable.
pub fn skeleton(text: &str) -> String {
    unicode_security::skeleton(text)
        .filter(|&c| !is_combining_mark(c))
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likeness_follows_the_eye() {
        let likeness = Likeness::bundled();
        let of = |target, other| likeness.of(target, other);
        assert_eq!(
            of('a', 'а'),
            1.0,
            "Cyrillic a is drawn with the same outline"
        );
        assert!(of('a', 'ạ') > of('a', 'e') && of('i', 'ı') > of('i', 't') && of('k', 'ƙ') > 0.75);
        assert_eq!(of('x', 'o'), 0.0);
        assert!(
            of('力', 'カ') > 0.8,
            "Unicode's confusables cover what no bundled font has"
        );
        assert_eq!(of('猫', '犬'), 0.0, "two missing glyphs are not alike");
        assert_eq!(
            "аррӏеɑɡ"
                .chars()
                .map(|c| likeness.fold(c))
                .collect::<String>()
                .replace('i', "l"),
            "appleag"
        );
    }
}
