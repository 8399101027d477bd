use gamedyn_core::vector::add_scaled;
use gamedyn_core::{Learner, PayoffError, RegretBound, Regularizer};
use gamedyn_geometry::{AnyRegularizer, Family, Simplex};
use serde::{Deserialize, Serialize};

use super::schedule::{Pace, drift};
use super::{Schedule, check};
use crate::DynamicsError;
use crate::defaults::START_TOLERANCE;

/// Learning by a regulariser F on any set. With entropy it is exponential weights, and with the
/// Euclidean one gradient ascent.
///
/// By default it plays xₖ₊₁ = ∇F\*(ηₖ Σⱼ Uⱼ) from x₁ = argmin F. With η₀ = η₁, its regret is at most
/// r/ηₖ + Σⱼ ηⱼ₋₁‖Uⱼ‖²/(2L), where no term need exceed the width of Uⱼ over the set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MirrorDescent<R = AnyRegularizer> {
    regularizer: R,
    update: Update,
    foresight: Foresight,
    pace: Pace,
    /// The scores of the start.
    prior: Vec<f64>,
    /// The payoffs so far, weighted by their rates unless the update is cumulative.
    scores: Vec<f64>,
    /// The guess at the next payoffs.
    hint: Vec<f64>,
    action: Vec<f64>,
    /// The sum in the regret bound.
    drift: f64,
    /// The same with each term weighted by its rate.
    weighted_drift: f64,
    has_slowed: bool,
    is_probing: bool,
    #[serde(skip)]
    scratch: Vec<f64>,
}

/// How the payoffs U move the action x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Update {
    /// ∇F\*(ηₖ Σⱼ Uⱼ): the latest rate applies to all rounds.
    #[default]
    Cumulative,
    /// ∇F\*(Σⱼ ηⱼUⱼ): dual averaging.
    Lazy,
    /// ∇F\*(∇F(x) + ηₖUₖ), which forgets payoffs that it could not follow. For a steep F it is lazy.
    Greedy,
}

/// Whether the learner looks ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Foresight {
    /// It does not.
    #[default]
    None,
    /// It expects the last payoffs again. Uⱼ − Uⱼ₋₁ then replaces Uⱼ in the rate and the bound.
    Optimistic,
    /// Odd rounds only probe the payoffs, and even rounds expect those. It has no regret bound.
    Extragradient,
}

impl MirrorDescent {
    /// Exponential weights on `actions` alternatives.
    pub fn exponential_weights(actions: usize) -> Result<Self, DynamicsError> {
        Ok(Self::new(Family::Entropy.on(Simplex::new(actions, 1.0)?)?))
    }
}

impl<R: Regularizer> MirrorDescent<R> {
    /// The cumulative learner of `regularizer`, on the [anytime](Schedule::Anytime) schedule.
    pub fn new(regularizer: R) -> Self {
        let zeros = vec![0.0; regularizer.domain().dim()];
        let mut action = zeros.clone();
        regularizer.choice(&zeros, &mut action);
        Self {
            pace: Pace::new(regularizer.range(), regularizer.convexity().modulus),
            regularizer,
            update: Update::default(),
            foresight: Foresight::default(),
            prior: zeros.clone(),
            scores: zeros.clone(),
            hint: zeros,
            action,
            drift: 0.0,
            weighted_drift: 0.0,
            has_slowed: false,
            is_probing: true,
            scratch: Vec::new(),
        }
    }

    /// Sets the update, before the first round.
    pub fn with_update(self, update: Update) -> Self {
        Self { update, ..self }
    }

    /// Sets the foresight, before the first round.
    pub fn with_foresight(self, foresight: Foresight) -> Self {
        Self { foresight, ..self }
    }

    /// Sets the rates, before the first round.
    pub fn with_schedule(mut self, schedule: Schedule) -> Result<Self, DynamicsError> {
        self.pace.schedule = schedule.check()?;
        Ok(self)
    }

    /// Sets the first action, which for a steep regulariser must be off the boundary.
    pub fn start_at(mut self, start: &[f64]) -> Result<Self, DynamicsError> {
        if !self.regularizer.domain().contains(start, START_TOLERANCE) {
            return Err(DynamicsError::Start { player: 0 });
        }
        self.regularizer.score(start, &mut self.prior);
        self.regularizer.choice(&self.prior, &mut self.action);
        let is_inside = self.prior.iter().all(|score| score.is_finite());
        if is_inside { Ok(self) } else { Err(DynamicsError::StartOnBoundary) }
    }

    /// The regulariser.
    pub fn regularizer(&self) -> &R {
        &self.regularizer
    }

    /// The weight λ of the last round in an average: its rate, or 1 if the update is cumulative, or 0
    /// if it only probed.
    pub fn weight(&self) -> f64 {
        match self.update {
            _ if self.foresight == Foresight::Extragradient && !self.is_probing => 0.0,
            Update::Cumulative => 1.0,
            Update::Lazy | Update::Greedy => self.pace.rate,
        }
    }

    /// A limit on max over z of Σⱼ λⱼ⟨Uⱼ, z − xⱼ⟩, for the [weights](Self::weight) λ. Unless the update
    /// is cumulative it is r + Σⱼ λⱼ²‖Uⱼ‖²/(2L), and there is none with foresight.
    pub fn weighted_regret_bound(&self) -> Option<f64> {
        match (self.update, self.foresight) {
            (Update::Cumulative, _) => self.regret_bound().map(|bound| bound.total),
            (_, Foresight::None) => {
                Some(self.range() + self.weighted_drift).filter(|bound| bound.is_finite())
            }
            _ => None,
        }
    }

    /// The range of F, tilted so that it is least at the start.
    fn range(&self) -> f64 {
        let set = self.regularizer.domain();
        if self.prior.len() == set.dim() {
            self.regularizer.range() + set.width(&self.prior)
        } else {
            f64::NAN
        }
    }

    /// Adds the payoffs in the scratch memory to the scores, and leaves them as the hint.
    fn take_in(&mut self) {
        let (set, convexity) = (self.regularizer.domain(), self.regularizer.convexity());
        let (payoffs, surprise) = (&self.scratch, &mut self.hint);
        surprise.iter_mut().zip(payoffs).for_each(|(hint, payoff)| *hint = payoff - *hint);
        let norm = set.dual_norm(convexity.norm, surprise);
        // Without a surprise so far, the payoffs' own size must set the first rate.
        let norm = if norm == 0.0 && self.pace.rate == 0.0 {
            set.dual_norm(convexity.norm, payoffs)
        } else {
            norm
        };
        let played_at = self.pace.advance(norm);
        let is_cumulative = self.update == Update::Cumulative;
        let rate = if is_cumulative { played_at } else { self.pace.rate };
        let term = drift(rate, norm, convexity.modulus, set.width(surprise));
        self.drift = (self.drift + term).min(f64::MAX);
        self.weighted_drift = (self.weighted_drift + rate * term).min(f64::MAX);
        self.has_slowed |= self.pace.rate < played_at;
        add_scaled(&mut self.scores, if is_cumulative { 1.0 } else { rate }, payoffs);
        set.recenter(&mut self.scores);
        if self.update == Update::Greedy && !self.regularizer.is_steep() {
            add_scaled(&mut self.scores, 1.0, &self.prior);
            self.regularizer.choice(&self.scores, &mut self.action);
            self.regularizer.score(&self.action, &mut self.scores);
            add_scaled(&mut self.scores, -1.0, &self.prior);
        }
        match self.foresight {
            Foresight::Optimistic => self.hint.copy_from_slice(payoffs),
            Foresight::None | Foresight::Extragradient => self.hint.fill(0.0),
        }
    }
}

impl<R: Regularizer> Learner for MirrorDescent<R> {
    fn action(&self) -> &[f64] {
        &self.action
    }

    fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
        let set = self.regularizer.domain();
        check(
            [set.dim(), self.prior.len(), self.scores.len(), self.hint.len(), self.action.len()],
            payoffs,
        )?;
        self.scratch.clear();
        self.scratch.extend_from_slice(payoffs);
        set.recenter(&mut self.scratch);
        if self.foresight == Foresight::Extragradient && self.is_probing {
            self.hint.copy_from_slice(&self.scratch);
            if self.pace.rate == 0.0 {
                self.pace.advance(set.dual_norm(self.regularizer.convexity().norm, payoffs));
            }
        } else {
            self.take_in();
        }
        self.is_probing = !self.is_probing;
        let rate = self.pace.rate;
        let factor = if self.update == Update::Cumulative { rate } else { 1.0 };
        let parts = self.prior.iter().zip(&self.scores).zip(&self.hint);
        for (sum, ((prior, score), hint)) in self.scratch.iter_mut().zip(parts) {
            *sum = prior + (factor * score + rate * hint).clamp(-1e300, 1e300);
        }
        self.regularizer.choice(&self.scratch, &mut self.action);
        Ok(())
    }

    /// Unless the update is cumulative, falling rates need it to be greedy, with a bounded divergence.
    fn regret_bound(&self) -> Option<RegretBound> {
        let range = match (self.update, self.foresight) {
            (Update::Cumulative, Foresight::None | Foresight::Optimistic) => self.range(),
            (_, Foresight::None) if !self.has_slowed => self.range(),
            (Update::Greedy, Foresight::None) => self.regularizer.largest_divergence(),
            _ => return None,
        };
        self.pace.bound(range, self.drift).map(RegretBound::external)
    }
}
