//! A run of a reply's words.

/// The words from the one at `start` up to, and without, the one at `end`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The one word at `at`.
    pub fn word(at: usize) -> Self {
        Self::new(at, at + 1)
    }

    pub fn places(self) -> std::ops::Range<usize> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.places().len()
    }

    pub fn contains(self, at: usize) -> bool {
        self.places().contains(&at)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// With the two words on either side of it.
    pub fn widened(self) -> Self {
        Self::new(self.start.saturating_sub(2), self.end + 2)
    }

    /// Both, with what lies between them.
    pub fn through(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }
}
