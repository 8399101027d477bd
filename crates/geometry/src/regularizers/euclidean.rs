use gamedyn_core::{Convexity, Domain, Norm, Regularizer, dot, with_scratch};

use crate::Set;

/// F(x) = ½‖x‖² on any set. Its choice map is the projection, so it reaches the boundary.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Euclidean<D = Set>(pub D);

impl<D: Domain> Regularizer for Euclidean<D> {
    fn domain(&self) -> &dyn Domain {
        &self.0
    }

    fn value(&self, strategy: &[f64]) -> f64 {
        dot(strategy, strategy) / 2.0
    }

    fn choice(&self, scores: &[f64], strategy: &mut [f64]) {
        self.0.project(scores, strategy);
    }

    fn score(&self, strategy: &[f64], scores: &mut [f64]) {
        scores.copy_from_slice(strategy);
    }

    fn range(&self) -> f64 {
        with_scratch(2 * self.0.dim(), |scratch| {
            let (origin, nearest) = scratch.split_at_mut(self.0.dim());
            self.0.project(origin, nearest);
            self.0.radius().powi(2) / 2.0 - self.value(nearest)
        })
    }

    fn convexity(&self) -> Convexity {
        Convexity { modulus: 1.0, norm: Norm::Euclidean }
    }

    /// Every point is within √(2r) of the one nearest to the origin.
    fn largest_divergence(&self) -> f64 {
        4.0 * self.range()
    }

    fn divergence(&self, target: &[f64], strategy: &[f64]) -> f64 {
        target.iter().zip(strategy).map(|(p, x)| (p - x).powi(2)).sum::<f64>() / 2.0
    }

    fn hessian_gradient(&self, strategy: &[f64], covector: &[f64], gradient: &mut [f64]) {
        self.0.project_tangent(strategy, covector, gradient);
    }
}
