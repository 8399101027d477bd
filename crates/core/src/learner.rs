use serde::{Deserialize, Serialize};

/// Learning in rounds, against any sequence of payoffs: ask for the action, then report the payoffs.
pub trait Learner {
    /// What to play this round: a point of the learner's set, such as probabilities.
    fn action(&self) -> &[f64];

    /// Ends the round. `payoffs` is what each alternative would have earned, or the payoff's gradient.
    ///
    /// After an error the learner is unchanged.
    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError>;

    /// The alternative that the action consists of, if this learner never mixes.
    fn pure_action(&self) -> Option<usize> {
        None
    }

    /// What the learner's theorem promises for the payoffs so far, if it has one.
    fn regret_bound(&self) -> Option<RegretBound> {
        None
    }
}

/// A learner that only sees what its own choice earned.
pub trait Bandit {
    /// The alternative to play this round.
    fn arm(&self) -> usize;

    /// Ends the round. After an error the learner is unchanged.
    fn reward(&mut self, payoff: f64) -> Result<(), PayoffError>;
}

impl<L: Learner + ?Sized> Learner for Box<L> {
    crate::forward_domain! { as_ref:
        action() -> &[f64];
        pure_action() -> Option<usize>;
        regret_bound() -> Option<RegretBound>;
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        self.as_mut().observe(payoffs)
    }
}

/// A limit on a regret, summed over the rounds so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegretBound {
    /// The regret that is limited.
    pub kind: RegretKind,
    /// The limit, in units of payoff.
    pub total: f64,
    /// Whether it only holds on average over the learner's own random draws.
    pub in_expectation: bool,
}

impl RegretBound {
    /// A sure limit on the external regret.
    pub fn external(total: f64) -> Self {
        Self { kind: RegretKind::External, total, in_expectation: false }
    }
}

/// What a learner's play is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RegretKind {
    /// The best fixed action.
    External,
    /// The same play, with one action always replaced by another.
    Internal,
    /// The same play, with every action replaced. It is at least each of the others.
    Swap,
}

/// Why a learner refuses a round.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PayoffError {
    /// There is not one payoff for each coordinate of the action.
    #[error("expected {expected} payoffs, found {found}")]
    Length {
        /// The number of coordinates.
        expected: usize,
        /// The number of payoffs.
        found: usize,
    },
    /// A payoff is not a number, or is outside the learner's range.
    #[error("a payoff of {payoff:?} is not between {:?} and {:?}", range[0], range[1])]
    Range {
        /// The payoff.
        payoff: f64,
        /// The least and the most that the learner takes.
        range: [f64; 2],
    },
    /// The learner was loaded from a state whose parts do not fit together.
    #[error("the learner's saved state is damaged")]
    Damaged,
}

impl PayoffError {
    /// The largest size of a payoff. It leaves room to add up any number of rounds.
    pub const LARGEST: f64 = 1e290;

    /// Checks that there are `expected` payoffs, none beyond [`LARGEST`](Self::LARGEST).
    #[inline(always)]
    pub fn check(expected: usize, payoffs: &[f64]) -> Result<(), Self> {
        if payoffs.len() != expected {
            return Err(Self::Length { expected, found: payoffs.len() });
        }
        // As bits, sizes are in order, and what is not a number is above them all.
        if payoffs.iter().fold(0, |most, payoff| payoff.abs().to_bits().max(most))
            <= Self::LARGEST.to_bits()
        {
            return Ok(());
        }
        let range = [-Self::LARGEST, Self::LARGEST];
        let outside = payoffs.iter().find(|payoff| !(range[0]..=range[1]).contains(*payoff));
        outside.map_or(Ok(()), |&payoff| Err(Self::Range { payoff, range }))
    }
}
