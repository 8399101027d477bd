//! Learners with no internal regret, built from any with no external regret.

use gamedyn_core::vector::extremes;
use gamedyn_core::{Learner, PayoffError, RegretBound, RegretKind};
use serde::{Deserialize, Serialize};

use super::stationary::stationary;
use super::{MirrorDescent, check, check_paired, uniform};
use crate::DynamicsError;

/// Blum and Mansour's reduction: adviser i says what to play instead of i, and sees the payoffs
/// times the probability of i. The action is what their advice leaves unchanged.
///
/// Its swap regret is at most the sum of their regrets. A round on K alternatives takes K³ steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlumMansour<L = MirrorDescent> {
    advisers: Vec<L>,
    action: Vec<f64>,
    #[serde(skip)]
    scratch: Vec<f64>,
}

impl<L: Learner> BlumMansour<L> {
    /// The learner on `actions` alternatives. `adviser` makes a learner on as many as it is given.
    pub fn new(
        actions: usize,
        adviser: impl FnMut(usize) -> Result<L, DynamicsError>,
    ) -> Result<Self, DynamicsError> {
        check_paired(actions)?;
        let advisers: Vec<L> =
            std::iter::repeat_n(actions, actions).map(adviser).collect::<Result<_, _>>()?;
        advisers.iter().try_for_each(|adviser| check_adviser(adviser, actions))?;
        let mut learner = Self { advisers, action: uniform(actions)?, scratch: Vec::new() };
        learner.choose();
        Ok(learner)
    }

    fn choose(&mut self) {
        self.scratch.clear();
        self.advisers.iter().for_each(|adviser| self.scratch.extend_from_slice(adviser.action()));
        stationary(&mut self.scratch, &mut self.action);
    }
}

impl<L: Learner> Learner for BlumMansour<L> {
    fn action(&self) -> &[f64] {
        &self.action
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        check([self.action.len(), self.advisers.len()], payoffs)?;
        let [least, top] = extremes(payoffs);
        // No adviser may refuse the round after others have learned from it.
        PayoffError::check(1, &[least - top])?;
        for (adviser, chance) in self.advisers.iter_mut().zip(&self.action) {
            self.scratch.clear();
            self.scratch.extend(payoffs.iter().map(|payoff| chance * (payoff - top)));
            adviser.observe(&self.scratch)?;
        }
        self.choose();
        Ok(())
    }

    fn regret_bound(&self) -> Option<RegretBound> {
        let none = RegretBound { kind: RegretKind::Swap, ..RegretBound::external(0.0) };
        self.advisers.iter().try_fold(none, |sum, adviser| {
            let own = adviser.regret_bound().filter(|own| own.kind != RegretKind::Internal)?;
            Some(RegretBound {
                total: sum.total + own.total,
                in_expectation: sum.in_expectation | own.in_expectation,
                ..sum
            })
        })
    }
}

/// Stoltz and Lugosi's reduction: one adviser weighs the K(K − 1) ways to replace an alternative i by
/// another j, which earn xᵢ(Uⱼ − Uᵢ). The action is what their mixture leaves unchanged.
///
/// Its internal regret is at most the adviser's regret. A round takes K³ steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoltzLugosi<L = MirrorDescent> {
    adviser: L,
    action: Vec<f64>,
    #[serde(skip)]
    scratch: Vec<f64>,
}

impl<L: Learner> StoltzLugosi<L> {
    /// The learner on `actions` alternatives. `adviser` makes a learner on as many as it is given.
    pub fn new(
        actions: usize,
        adviser: impl FnOnce(usize) -> Result<L, DynamicsError>,
    ) -> Result<Self, DynamicsError> {
        check_paired(actions)?;
        let (action, pairs) = (uniform(actions)?, (actions * actions.saturating_sub(1)).max(1));
        let mut learner = Self { adviser: adviser(pairs)?, action, scratch: Vec::new() };
        check_adviser(&learner.adviser, pairs)?;
        learner.choose();
        Ok(learner)
    }

    fn choose(&mut self) {
        let count = self.action.len();
        // Between two entries of the diagonal lie `count` others.
        self.scratch.clear();
        for weights in self.adviser.action().chunks(count) {
            self.scratch.push(0.0);
            self.scratch.extend_from_slice(weights);
        }
        self.scratch.push(0.0);
        stationary(&mut self.scratch, &mut self.action);
    }
}

impl<L: Learner> Learner for StoltzLugosi<L> {
    fn action(&self) -> &[f64] {
        &self.action
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        check([self.action.len()], payoffs)?;
        if payoffs.len() == 1 {
            return Ok(());
        }
        self.scratch.clear();
        for (from, (chance, own)) in self.action.iter().zip(payoffs).enumerate() {
            for others in [&payoffs[..from], &payoffs[from + 1..]] {
                self.scratch.extend(others.iter().map(|other| chance * (other - own)));
            }
        }
        self.adviser.observe(&self.scratch)?;
        self.choose();
        Ok(())
    }

    fn regret_bound(&self) -> Option<RegretBound> {
        let own = self.adviser.regret_bound().filter(|own| own.kind != RegretKind::Internal)?;
        Some(RegretBound { kind: RegretKind::Internal, ..own })
    }
}

fn check_adviser(adviser: &impl Learner, expected: usize) -> Result<(), DynamicsError> {
    match adviser.action().len() {
        found if found == expected => Ok(()),
        found => Err(DynamicsError::Length { player: 0, what: "adviser", expected, found }),
    }
}
