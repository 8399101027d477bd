use crate::Domain;

/// A strongly convex function F on a set, which turns scores into a strategy.
pub trait Regularizer {
    /// The kind of set that F lives on.
    type Set: Domain;

    /// The set on which F is finite.
    fn domain(&self) -> &Self::Set;

    /// Writes the choice ∇F\*(y) = argmax ⟨y, x⟩ − F(x) for the scores y.
    fn choice(&self, scores: &[f64], strategy: &mut [f64]);

    /// Writes scores whose choice is `strategy`. A steep F has the score −∞ on its boundary.
    fn score(&self, strategy: &[f64], scores: &mut [f64]);

    /// F(x).
    fn value(&self, strategy: &[f64]) -> f64;

    /// The conjugate F\*(y) = max ⟨y, x⟩ − F(x).
    fn conjugate(&self, scores: &[f64]) -> f64;

    /// Moves `scores` towards zero without changing their choice, so that they keep their digits.
    fn recenter(&self, _scores: &mut [f64]) {}
}
