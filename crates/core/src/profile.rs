use std::ops::Index;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::Layout;

/// One strategy for each player. `profile[player]` is that player's slice.
///
/// As text it is `0.5,0.5/1,0`, and with serde a list with one list per player.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec<f64>>", into = "Vec<Vec<f64>>")]
pub struct Profile {
    layout: Layout,
    /// An ensemble of a small game would otherwise spend a tenth of its time allocating.
    values: SmallVec<[f64; 4]>,
}

impl Profile {
    /// The profile of zeros with this layout.
    pub fn zeros(layout: &Layout) -> Self {
        Self { layout: layout.clone(), values: smallvec![0.0; layout.dim()] }
    }

    /// The profile with these coordinates, end to end, or `None` if they do not fill `layout`.
    pub fn from_flat(layout: &Layout, values: impl Into<Vec<f64>>) -> Option<Self> {
        let values = values.into();
        (values.len() == layout.dim())
            .then(|| Self { layout: layout.clone(), values: values.into() })
    }

    /// Which coordinates belong to which player.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Each player's strategy, in order.
    pub fn strategies(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.layout.ranges().map(|range| &self.values[range])
    }

    /// All strategies, end to end.
    #[inline]
    pub fn flat(&self) -> &[f64] {
        &self.values
    }

    /// All strategies, end to end, for a kernel to write.
    #[inline]
    pub fn flat_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }
}

/// By hand, because `SmallVec` would clone its numbers one at a time.
impl Clone for Profile {
    #[inline]
    fn clone(&self) -> Self {
        Self { layout: self.layout.clone(), values: SmallVec::from_slice(&self.values) }
    }
}

impl Index<usize> for Profile {
    type Output = [f64];

    #[inline]
    fn index(&self, player: usize) -> &[f64] {
        &self.values[self.layout.range(player)]
    }
}

impl From<Vec<Vec<f64>>> for Profile {
    fn from(strategies: Vec<Vec<f64>>) -> Self {
        Self {
            layout: Layout::new(strategies.iter().map(Vec::len)),
            values: strategies.concat().into(),
        }
    }
}

/// The profile of a single player or population.
impl<const N: usize> From<[f64; N]> for Profile {
    fn from(strategy: [f64; N]) -> Self {
        Self { layout: Layout::new([N]), values: strategy[..].into() }
    }
}

impl From<Profile> for Vec<Vec<f64>> {
    fn from(profile: Profile) -> Self {
        profile.strategies().map(<[f64]>::to_vec).collect()
    }
}

/// An entry of a profile's text that is not a finite number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a finite number; a profile looks like 0.5,0.5/1,0")]
pub struct ParseProfileError(String);

impl FromStr for Profile {
    type Err = ParseProfileError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |entry: &str| {
            let value = entry.trim().parse().ok().filter(|value: &f64| value.is_finite());
            value.ok_or_else(|| ParseProfileError(entry.to_owned()))
        };
        let strategies = text.split('/').map(|strategy| strategy.split(',').map(number).collect());
        strategies.collect::<Result<Vec<Vec<f64>>, _>>().map(Self::from)
    }
}
