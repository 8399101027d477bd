use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Domain, Lanes, Norm, dot, sup_norm, with_scratch};

/// A convex function F on a set, which turns scores into a strategy. It need not be differentiable.
///
/// The first six methods define it; the others follow from them.
pub trait Regularizer {
    /// The set on which F is finite.
    fn domain(&self) -> &dyn Domain;

    /// F(x).
    fn value(&self, strategy: &[f64]) -> f64;

    /// Writes the choice ∇F\*(y) = argmax ⟨y, x⟩ − F(x) for the scores y.
    fn choice(&self, scores: &[f64], strategy: &mut [f64]);

    /// Writes a subgradient of F: scores whose choice is `strategy`. A steep F has infinite ones
    /// on the boundary.
    fn score(&self, strategy: &[f64], scores: &mut [f64]);

    /// The range r = max F − min F, which may be infinite.
    fn range(&self) -> f64;

    /// How strongly convex F is.
    fn convexity(&self) -> Convexity;

    /// Whether the slope of F is infinite at the boundary, so that no choice reaches it.
    fn is_steep(&self) -> bool {
        false
    }

    /// A limit on the [`divergence`](Self::divergence) of any point from any other. None by default.
    fn largest_divergence(&self) -> f64 {
        f64::INFINITY
    }

    /// The conjugate F\*(y) = max ⟨y, x⟩ − F(x).
    fn conjugate(&self, scores: &[f64]) -> f64 {
        with_scratch(scores.len(), |strategy| {
            self.choice(scores, strategy);
            dot(scores, strategy) - self.value(strategy)
        })
    }

    /// The Bregman divergence F(p) − F(x) − ⟨∇F(x), p − x⟩ of the `target` p from the `strategy` x.
    fn divergence(&self, target: &[f64], strategy: &[f64]) -> f64 {
        with_scratch(2 * strategy.len(), |scratch| {
            let (scores, step) = scratch.split_at_mut(strategy.len());
            self.score(strategy, scores);
            step.iter_mut()
                .zip(target.iter().zip(strategy))
                .for_each(|(step, (p, x))| *step = p - x);
            self.value(target) - self.value(strategy) - dot(scores, step)
        })
    }

    /// The Fenchel coupling F(p) + F\*(y) − ⟨y, p⟩ of the `target` p and the `scores` y.
    ///
    /// It is at least the divergence from their choice, and equal to it if F is steep.
    fn coupling(&self, target: &[f64], scores: &[f64]) -> f64 {
        self.value(target) + self.conjugate(scores) - dot(scores, target)
    }

    /// Writes the gradient of `covector` in the metric ∇²F, within the set's affine hull.
    ///
    /// That is how fast the choice moves when the scores move along `covector`, which is what the
    /// default measures, to about ten digits.
    fn hessian_gradient(&self, strategy: &[f64], covector: &[f64], gradient: &mut [f64]) {
        with_scratch(3 * strategy.len(), |scratch| {
            let (scores, rest) = scratch.split_at_mut(strategy.len());
            let (moved, behind) = rest.split_at_mut(strategy.len());
            self.score(strategy, scores);
            let step = 1e-5 / sup_norm(covector.iter().copied()).max(f64::MIN_POSITIVE);
            for (step, choice) in [(step, &mut *gradient), (-step, &mut *behind)] {
                moved
                    .iter_mut()
                    .zip(scores.iter().zip(covector))
                    .for_each(|(moved, (y, v))| *moved = y + step * v);
                self.choice(moved, choice);
            }
            gradient
                .iter_mut()
                .zip(behind)
                .for_each(|(ahead, behind)| *ahead = (*ahead - *behind) / (2.0 * step));
        });
    }

    /// [`choice`](Self::choice) in each lane.
    fn choice_lanes(&self, scores: &[Lanes], strategy: &mut [Lanes]) {
        Lanes::one_by_one(scores, strategy, |_, scores, strategy| self.choice(scores, strategy));
    }
}

/// F(p) ≥ F(x) + ⟨∇F(x), p − x⟩ + ½L‖p − x‖² for this modulus L and this norm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Convexity {
    /// The constant L. It is 0 if F is only strictly convex.
    pub modulus: f64,
    /// The norm on strategies.
    pub norm: Norm,
}

/// A regulariser of any type, so that each player can have a different one.
pub type DynRegularizer = Arc<dyn Regularizer + Send + Sync>;

/// The methods of [`Regularizer`] for a type that wraps one, given the method that returns it.
#[macro_export]
macro_rules! forward_regularizer {
    ($with:ident) => {
        $crate::forward_domain! { $with:
            domain() -> &dyn $crate::Domain;
            value(strategy: &[f64]) -> f64;
            choice(scores: &[f64], strategy: &mut [f64]) -> ();
            score(strategy: &[f64], scores: &mut [f64]) -> ();
            range() -> f64;
            convexity() -> $crate::Convexity;
            is_steep() -> bool;
            largest_divergence() -> f64;
            conjugate(scores: &[f64]) -> f64;
            divergence(target: &[f64], strategy: &[f64]) -> f64;
            coupling(target: &[f64], scores: &[f64]) -> f64;
            hessian_gradient(strategy: &[f64], covector: &[f64], gradient: &mut [f64]) -> ();
            choice_lanes(scores: &[$crate::Lanes], strategy: &mut [$crate::Lanes]) -> ();
        }
    };
}

impl<R: Regularizer + ?Sized> Regularizer for Arc<R> {
    forward_regularizer!(as_ref);
}
