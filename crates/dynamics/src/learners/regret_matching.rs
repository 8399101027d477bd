use gamedyn_core::vector::{length_from, sum_by};
use gamedyn_core::{Learner, PayoffError, Real, RegretBound, vectorized};
use serde::{Deserialize, Serialize};

use super::schedule::RootSum;
use super::{check, uniform};
use crate::DynamicsError;

/// Plays each alternative in proportion to the regret for not having played it. It has no rate.
///
/// With the regrets rⱼ = Uⱼ − ⟨xⱼ, Uⱼ⟩ of single rounds, its regret is at most √Σⱼ‖rⱼ‖₂².
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RegretMatching {
    matching: Matching,
    regrets: Vec<f64>,
    /// The guess at the next round's regrets.
    hint: Vec<f64>,
    action: Vec<f64>,
    surprises: RootSum,
}

/// The kinds of regret matching.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Matching {
    /// Regrets are summed as they come.
    #[default]
    Plain,
    /// A sum that falls below 0 is set to 0.
    Plus,
    /// As `Plus`, and it expects the last regrets again. rⱼ − rⱼ₋₁ replaces rⱼ in the bound.
    Predictive,
}

impl RegretMatching {
    /// The learner on `actions` alternatives.
    pub fn new(actions: usize, matching: Matching) -> Result<Self, DynamicsError> {
        let (action, zeros) = (uniform(actions)?, vec![0.0; actions]);
        Ok(Self {
            matching,
            regrets: zeros.clone(),
            hint: zeros,
            action,
            surprises: RootSum::default(),
        })
    }

    #[inline(always)]
    fn update(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        check([self.action.len(), self.regrets.len(), self.hint.len()], payoffs)?;
        // Measuring from the top keeps an offset's rounding out of the regrets.
        let top = f64::largest(payoffs);
        let earned = sum_by([&self.action, payoffs], |[x, payoff]| x * (payoff - top));
        let floor = if self.matching == Matching::Plain { f64::MIN } else { 0.0 };
        let trust = f64::from(self.matching == Matching::Predictive);
        let parts = self.regrets.iter_mut().zip(&mut self.hint).zip(&mut self.action);
        for (((sum, hint), surprise), payoff) in parts.zip(payoffs) {
            let regret = (payoff - top) - earned;
            (*sum, *surprise, *hint) =
                ((*sum + regret).larger(floor), regret - *hint, trust * regret);
        }
        self.surprises.add(length_from(0.0, &self.action));
        let total = sum_by([&self.regrets, &self.hint], |[sum, hint]| (sum + hint).larger(0.0));
        if total < f64::MIN_POSITIVE {
            // Nothing is regretted, so any action keeps the bound. The best replies keep it so.
            let ties = sum_by([payoffs], |[payoff]| f64::from(payoff == top));
            self.action
                .iter_mut()
                .zip(payoffs)
                .for_each(|(x, &payoff)| *x = f64::from(payoff == top) / ties);
        } else {
            let (parts, factor) = (self.regrets.iter().zip(&self.hint), 1.0 / total);
            self.action
                .iter_mut()
                .zip(parts)
                .for_each(|(x, (sum, hint))| *x = (sum + hint).larger(0.0) * factor);
        }
        Ok(())
    }
}

impl Learner for RegretMatching {
    fn action(&self) -> &[f64] {
        &self.action
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        vectorized(
            #[inline(always)]
            || self.update(payoffs),
        )
    }

    fn regret_bound(&self) -> Option<RegretBound> {
        Some(RegretBound::external(self.surprises.value()))
    }
}
