use std::sync::Arc;

/// How the outcomes of a finite game are numbered: with the first player's action changing fastest.
///
/// Like a slice, its methods panic if there is no such player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcomes {
    /// For each player, and one more, the number of combinations of the earlier players' actions.
    strides: Arc<[usize]>,
}

impl Outcomes {
    pub(super) fn new(actions: &[usize]) -> Self {
        let mut strides = vec![1];
        actions.iter().for_each(|count| strides.push(strides[strides.len() - 1] * count));
        Self { strides: strides.into() }
    }

    /// The number of players.
    pub fn players(&self) -> usize {
        self.strides.len() - 1
    }

    /// The number of outcomes.
    pub fn count(&self) -> usize {
        self.strides[self.players()]
    }

    /// The number of actions of `player`.
    #[inline]
    pub fn actions(&self, player: usize) -> usize {
        self.strides[player + 1] / self.strides[player]
    }

    /// How much an outcome's number grows as `player` moves to its next action.
    #[inline]
    pub fn stride(&self, player: usize) -> usize {
        self.strides[player]
    }

    /// The action of `player` at `outcome`.
    #[inline]
    pub fn action(&self, player: usize, outcome: usize) -> usize {
        outcome % self.strides[player + 1] / self.strides[player]
    }

    /// `outcome`, but with `player` at its first action.
    #[inline]
    pub fn reset(&self, player: usize, outcome: usize) -> usize {
        outcome - self.action(player, outcome) * self.strides[player]
    }

    /// The outcomes at which `player` is at its first action: one for each choice of the others.
    pub fn firsts(&self, player: usize) -> impl Iterator<Item = usize> + use<> {
        let stride = self.strides[player];
        (0..self.count())
            .step_by(self.strides[player + 1])
            .flat_map(move |start| start..start + stride)
    }

    /// The outcome of these `actions`, if every player has one of its own.
    #[inline]
    pub fn of(&self, actions: &[Option<usize>]) -> Option<usize> {
        let offset = |(action, strides): (&Option<usize>, &[usize])| {
            (*action)?.checked_mul(strides[0]).filter(|&offset| offset < strides[1])
        };
        (actions.len() == self.players())
            .then(|| actions.iter().zip(self.strides.windows(2)).map(offset).sum())?
    }

    /// The outcomes at which each player takes one of its `kept` actions, in order.
    pub fn among(&self, kept: &[Vec<usize>]) -> Vec<usize> {
        kept.iter().zip(&*self.strides).fold(vec![0], |earlier, (actions, stride)| {
            let mut outcomes = Vec::with_capacity(earlier.len() * actions.len());
            for action in actions {
                outcomes.extend(earlier.iter().map(|outcome| outcome + action * stride));
            }
            outcomes
        })
    }
}
