//! Rules that come from a set's geometry, and so work on every set.

use gamedyn_core::{Domain, Metric, Regularizer, Smoothness, with_scratch};

use super::Rule;
use crate::DynamicsError;

/// The Riemannian gradient flow x' = grad Φ of a metric.
///
/// Errors are kept small relative to each coordinate, so shares stay positive and exact down to
/// 10⁻²⁹⁰. They are held there, and a run fails if one would come back. For the metric of a steep
/// regulariser, [`ScoreFlow`](crate::ScoreFlow) is the same flow, faster and with no such limit. For
/// the Euclidean metric use [`Projection`].
#[derive(Clone, Debug)]
pub struct Gradient<M>(pub M);

const LEAST_SHARE: f64 = 1e-290;

impl<M: Metric> Rule for Gradient<M> {
    fn dim(&self) -> usize {
        self.0.dim()
    }

    fn contains(&self, strategy: &[f64], tolerance: f64) -> bool {
        self.0.contains(strategy, tolerance)
    }

    fn velocity(&self, strategy: &[f64], payoffs: &[f64], velocity: &mut [f64]) {
        self.0.gradient(strategy, payoffs, velocity);
    }

    fn restore(&self, strategy: &mut [f64]) {
        strategy
            .iter_mut()
            .filter(|x| **x != 0.0 && x.abs() < LEAST_SHARE)
            .for_each(|x| *x = LEAST_SHARE);
    }

    fn fault(&self, strategy: &[f64], velocity: &[f64]) -> Option<&'static str> {
        let revives = strategy.iter().zip(velocity).any(|(&x, &v)| x == LEAST_SHARE && v > 0.0);
        revives
            .then_some("a share that fell below 1e-290 would come back; a score flow can follow it")
    }

    fn error_floor(&self) -> f64 {
        1e-300
    }
}

/// The projection dynamics: x' is the projection of Φ on the tangent cone at x.
///
/// Every step ends with a projection on the set. On flat faces steps adapt, and find the moment of
/// contact. A curved set takes Euler steps of at least 10⁻³, and its path is right to about that much.
/// Once it has touched the boundary, this is no longer the Euclidean
/// [`ScoreFlow`](crate::ScoreFlow), which remembers the payoffs that it could not follow.
#[derive(Clone, Debug)]
pub struct Projection<D>(pub D);

impl<D: Domain> Rule for Projection<D> {
    fn dim(&self) -> usize {
        self.0.dim()
    }

    fn contains(&self, strategy: &[f64], tolerance: f64) -> bool {
        self.0.contains(strategy, tolerance)
    }

    fn velocity(&self, strategy: &[f64], payoffs: &[f64], velocity: &mut [f64]) {
        self.0.project_tangent(strategy, payoffs, velocity);
    }

    fn restore(&self, strategy: &mut [f64]) {
        project_in_place(&self.0, strategy);
    }

    fn error_floor(&self) -> f64 {
        self.0.radius()
    }

    fn smoothness(&self) -> Smoothness {
        if self.0.is_polyhedron() { Smoothness::Kinked } else { Smoothness::Jumps { step: 1e-3 } }
    }
}

fn project_in_place(set: &(impl Domain + ?Sized), strategy: &mut [f64]) {
    with_scratch(strategy.len(), |outside| {
        outside.copy_from_slice(strategy);
        set.project(outside, strategy);
    });
}

/// The smoothed best response x' = ∇F\*(Φ / noise) − x. With entropy it is the logit dynamics.
#[derive(Clone, Debug)]
pub struct SmoothResponse<R> {
    regularizer: R,
    noise: f64,
}

impl<R: Regularizer> SmoothResponse<R> {
    /// The rule for a positive level of `noise`, in units of payoff.
    pub fn new(regularizer: R, noise: f64) -> Result<Self, DynamicsError> {
        Ok(Self { regularizer, noise: DynamicsError::positive("noise", noise)? })
    }
}

impl<R: Regularizer> Rule for SmoothResponse<R> {
    fn dim(&self) -> usize {
        self.regularizer.domain().dim()
    }

    fn contains(&self, strategy: &[f64], tolerance: f64) -> bool {
        self.regularizer.domain().contains(strategy, tolerance)
    }

    fn velocity(&self, strategy: &[f64], payoffs: &[f64], velocity: &mut [f64]) {
        with_scratch(payoffs.len(), |scores| {
            scores.iter_mut().zip(payoffs).for_each(|(score, payoff)| *score = payoff / self.noise);
            self.regularizer.choice(scores, velocity);
        });
        velocity.iter_mut().zip(strategy).for_each(|(response, x)| *response -= x);
    }

    /// A projection would blur tiny shares, so it is only made when one is negative.
    fn restore(&self, strategy: &mut [f64]) {
        let set = self.regularizer.domain();
        if strategy.iter().any(|&x| x < 0.0) || !set.contains(strategy, 1e-14) {
            project_in_place(set, strategy);
        }
    }

    fn error_floor(&self) -> f64 {
        1e-6 * self.regularizer.domain().radius().min(1.0)
    }
}
