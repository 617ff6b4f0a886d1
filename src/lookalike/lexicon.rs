//! The words of domain names in any language, learnt from feeds, and what company each keeps.
//!
//! `examples/fit_scorer` makes `assets/lexicon.bin`. It holds hashes and statistics, not names.

use std::ops::Range;

use super::ordinary::is_separator;
use super::word_hash::WordHash;

pub const LONGEST_WORD: usize = 16;
/// Costs and ratios are kept in eighths of a bit.
pub const STEPS_A_BIT: f32 = 8.0;
/// What one of ten digits costs, with a little for there being a digit at all.
const DIGIT_COST: u16 = 36;
/// A letter that the feeds never held.
const UNKNOWN_LETTER_COST: u16 = 112;

/// What is known of a word, or of a suffix with its dot in front. All are in eighths of a bit.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Word {
    /// How rare it is in the feeds. Never 0 for a word that is known.
    pub cost: u8,
    /// How much likelier it is beside a well-known brand than in a feed.
    pub lure: i8,
    /// How much likelier it is in a reported name than in a feed.
    pub abuse: i8,
    /// The mean `lure` of the words that stand beside it, which is high for a brand.
    pub company: i8,
    /// The logarithm of how many of the most visited domains have it, which is high for an ordinary word.
    pub sites: u8,
}

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Slot {
    print: [u8; 3],
    word: Word,
}

/// The file opens with a bit for each hash, set if a word starts that way. It is small enough to
/// stay in the cache, and ends most searches after a few letters.
const START_BYTES: usize = 1 << 18;

fn start_bit(hash: WordHash) -> (usize, u8) {
    let bit = u32::from_be_bytes(hash.print()) as usize;
    (bit / 8 % START_BYTES, 1 << (bit % 8))
}

fn print(hash: WordHash) -> [u8; 3] {
    let [_, print @ ..] = hash.print();
    print
}

#[derive(Clone, Copy)]
pub struct Lexicon {
    starts: &'static [u8],
    slots: &'static [Slot],
}

impl Lexicon {
    pub fn shipped() -> Self {
        Self::read(include_bytes!("../../assets/lexicon.bin"))
    }

    pub fn read(bytes: &'static [u8]) -> Self {
        let (starts, slots) = bytes.split_at(START_BYTES);
        Self {
            starts,
            slots: bytemuck::cast_slice(slots),
        }
    }

    /// The bytes that [`Self::read`] takes. The table is at most half full, so that a miss is quick.
    pub fn write(words: &[(String, Word)]) -> Vec<u8> {
        let mut slots = vec![Slot::default(); (2 * words.len()).next_power_of_two()];
        let mut bytes = vec![0; START_BYTES];
        for (text, word) in words {
            let mut hash = WordHash::EMPTY;
            for c in text.chars() {
                hash = hash.and(c);
                let (byte, bit) = start_bit(hash);
                bytes[byte] |= bit;
            }
            if let Some(free) = hash
                .slots(slots.len())
                .find(|&slot| slots[slot].word.cost == 0)
            {
                slots[free] = Slot {
                    print: print(hash),
                    word: *word,
                };
            }
        }
        bytes.extend(bytemuck::cast_slice::<_, u8>(&slots));
        bytes
    }

    #[inline]
    fn find(self, hash: WordHash) -> Option<Word> {
        let slots = hash.slots(self.slots.len()).map(|slot| &self.slots[slot]);
        let mut filled = slots.take_while(|slot| slot.word.cost != 0);
        filled
            .find(|slot| slot.print == print(hash))
            .map(|slot| slot.word)
    }

    pub fn word(self, text: &[char]) -> Option<Word> {
        self.find(WordHash::of(text.iter().copied()))
    }

    pub fn suffix(self, suffix: &str) -> Option<Word> {
        self.find(WordHash::of(std::iter::once('.').chain(suffix.chars())))
    }

    /// Finds the likeliest words of every beginning and every end of the text.
    pub fn read_words(self, text: &[char]) -> Wording {
        let mut pieces = Vec::with_capacity(6 * text.len());
        for (start, &first) in text.iter().enumerate() {
            let alone = |cost| Piece {
                start: start as u16,
                end: start as u16 + 1,
                cost,
                word: Word::default(),
            };
            if is_separator(first) {
                pieces.push(alone(0));
                continue;
            }
            pieces.push(alone(if first.is_ascii_digit() {
                DIGIT_COST
            } else {
                UNKNOWN_LETTER_COST
            }));
            let mut hash = WordHash::EMPTY;
            let letters = text[start..].iter().take(LONGEST_WORD);
            for (end, &c) in (start as u16 + 1..).zip(letters.take_while(|&&c| is_letter(c))) {
                hash = hash.and(c);
                let (byte, bit) = start_bit(hash);
                if self.starts[byte] & bit == 0 {
                    break;
                }
                if let Some(word) = self.find(hash) {
                    pieces.push(Piece {
                        start: start as u16,
                        end,
                        cost: word.cost.into(),
                        word,
                    });
                }
            }
        }
        Wording::best_of(&pieces, text.len())
    }
}

pub fn is_letter(c: char) -> bool {
    !c.is_ascii_digit() && !is_separator(c)
}

/// A word, or a single character that is none.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    start: u16,
    end: u16,
    pub cost: u16,
    pub word: Word,
}

impl Piece {
    pub fn range(&self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    pub fn bits(&self) -> f32 {
        f32::from(self.cost) / STEPS_A_BIT
    }

    pub fn is_word(&self) -> bool {
        self.word.cost != 0
    }
}

/// For each position in a text, the cheapest way to read all before it, and all after it.
pub struct Wording {
    /// The cost, and the last piece.
    before: Vec<(u16, Piece)>,
    /// The cost, and the first piece.
    after: Vec<(u16, Piece)>,
}

impl Wording {
    /// The pieces are in the order of their starts.
    fn best_of(pieces: &[Piece], length: usize) -> Self {
        let mut before = vec![(u16::MAX, Piece::default()); length + 1];
        let mut after = before.clone();
        before[0].0 = 0;
        after[length].0 = 0;
        for piece in pieces {
            let Range { start, end } = piece.range();
            let cost = before[start].0.saturating_add(piece.cost);
            if cost < before[end].0 {
                before[end] = (cost, *piece);
            }
        }
        for piece in pieces.iter().rev() {
            let Range { start, end } = piece.range();
            let cost = after[end].0.saturating_add(piece.cost);
            if cost < after[start].0 {
                after[start] = (cost, *piece);
            }
        }
        Self { before, after }
    }

    /// Of the whole text, in eighths of a bit.
    pub fn cost(&self) -> i32 {
        self.cost_after(0)
    }

    pub fn cost_before(&self, position: usize) -> i32 {
        self.before[position].0.into()
    }

    pub fn cost_after(&self, position: usize) -> i32 {
        self.after[position].0.into()
    }

    /// How much dearer the text is to read if a word has to end here. 0 where one does anyway.
    pub fn cost_of_cut(&self, position: usize) -> i32 {
        self.cost_before(position) + self.cost_after(position) - self.cost()
    }

    /// The pieces in `range`, from its end backwards. Its start is one of a label.
    pub fn back_from(&self, range: Range<usize>) -> impl Iterator<Item = &Piece> {
        let last_before = move |end: usize| (end > range.start).then(|| &self.before[end].1);
        std::iter::successors(last_before(range.end), move |piece| {
            last_before(piece.range().start)
        })
    }

    /// The pieces in `range`. Its end is one of a label.
    pub fn on_from(&self, range: Range<usize>) -> impl Iterator<Item = &Piece> {
        let first_after = move |start: usize| (start < range.end).then(|| &self.after[start].1);
        std::iter::successors(first_after(range.start), move |piece| {
            first_after(piece.range().end)
        })
    }
}
