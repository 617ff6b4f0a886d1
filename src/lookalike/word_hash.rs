//! A hash of a word that grows letter by letter, for the tables that hold no words themselves.

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WordHash(u64);

impl WordHash {
    pub const EMPTY: Self = Self(0x243f_6a88_85a3_08d3);

    pub fn and(self, c: char) -> Self {
        let mixed = (self.0 ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ (mixed >> 29))
    }

    pub fn of(letters: impl IntoIterator<Item = char>) -> Self {
        letters.into_iter().fold(Self::EMPTY, Self::and)
    }

    /// In a table whose size is a power of two.
    pub fn slot(self, table_size: usize) -> usize {
        self.0 as usize & (table_size - 1)
    }

    /// The places to try in turn, in a table with open addressing. Its size is a power of two.
    pub fn slots(self, table_size: usize) -> impl Iterator<Item = usize> {
        (self.slot(table_size)..).map(move |slot| slot & (table_size - 1))
    }

    /// Tells it from the others that want the same place.
    pub fn print(self) -> [u8; 4] {
        ((self.0 >> 32) as u32).to_be_bytes()
    }
}
