use std::ops::Range;
use std::sync::Arc;

/// Where each player's block of coordinates lies in a flat profile. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    offsets: Arc<[usize]>,
}

impl Layout {
    /// One block for each size, end to end.
    pub fn new(sizes: impl IntoIterator<Item = usize>) -> Self {
        let mut offsets = vec![0];
        let mut end = 0;
        for size in sizes {
            end += size;
            offsets.push(end);
        }
        Self { offsets: offsets.into() }
    }

    /// The number of players.
    #[inline]
    pub fn players(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of coordinates of all players together.
    #[inline]
    pub fn dim(&self) -> usize {
        self.offsets[self.players()]
    }

    /// The coordinates of `player`.
    ///
    /// # Panics
    /// Like a slice, if there is no such player.
    #[inline]
    pub fn range(&self, player: usize) -> Range<usize> {
        self.offsets[player]..self.offsets[player + 1]
    }

    /// Every player's coordinates, in order.
    #[inline]
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.offsets.windows(2).map(|ends| ends[0]..ends[1])
    }
}
