use std::ops::Range;

use gamedyn_core::{Convexity, Domain, Lanes, Norm, Regularizer, forward_domain};

use crate::{GeometryError, Product};

/// F(x₁, …, xₙ) = Σ Fᵢ(xᵢ) on the product of the regularisers' sets.
///
/// For terms of different types, use [`DynRegularizer`](gamedyn_core::DynRegularizer).
#[derive(Clone, Debug)]
pub struct Sum<R>(Product<Term<R>>);

/// A regulariser, seen as its set.
#[derive(Clone, Debug)]
struct Term<R>(R);

impl<R: Regularizer> Term<R> {
    fn set(&self) -> &dyn Domain {
        self.0.domain()
    }
}

impl<R: Regularizer> Domain for Term<R> {
    forward_domain!(set);
}

impl<R: Regularizer> Sum<R> {
    /// The sum of `terms`, of which there must be at least one.
    pub fn new(terms: impl IntoIterator<Item = R>) -> Result<Self, GeometryError> {
        Product::new(terms.into_iter().map(Term)).map(Self)
    }

    fn terms(&self) -> impl Iterator<Item = (&R, Range<usize>)> {
        self.0.factors().map(|(term, range)| (&term.0, range))
    }
}

saved_as!(Sum<R>, Vec<R>, |sum| sum.terms().map(|(term, _)| term.clone()).collect(), Sum::new, R: Regularizer + Clone);

impl<R: Regularizer> Regularizer for Sum<R> {
    fn domain(&self) -> &dyn Domain {
        &self.0
    }

    fn value(&self, strategy: &[f64]) -> f64 {
        self.terms().map(|(term, range)| term.value(&strategy[range])).sum()
    }

    fn choice(&self, scores: &[f64], strategy: &mut [f64]) {
        self.terms()
            .for_each(|(term, range)| term.choice(&scores[range.clone()], &mut strategy[range]));
    }

    fn choice_lanes(&self, scores: &[Lanes], strategy: &mut [Lanes]) {
        self.terms().for_each(|(term, range)| {
            term.choice_lanes(&scores[range.clone()], &mut strategy[range])
        });
    }

    fn score(&self, strategy: &[f64], scores: &mut [f64]) {
        self.terms()
            .for_each(|(term, range)| term.score(&strategy[range.clone()], &mut scores[range]));
    }

    fn range(&self) -> f64 {
        self.terms().map(|(term, _)| term.range()).sum()
    }

    /// Every [`Norm`] is at least the Euclidean one, so the least modulus holds for that.
    fn convexity(&self) -> Convexity {
        let moduli = self.terms().map(|(term, _)| term.convexity().modulus);
        Convexity { modulus: moduli.fold(f64::INFINITY, f64::min), norm: Norm::Euclidean }
    }

    fn is_steep(&self) -> bool {
        self.terms().all(|(term, _)| term.is_steep())
    }

    fn largest_divergence(&self) -> f64 {
        self.terms().map(|(term, _)| term.largest_divergence()).sum()
    }

    fn divergence(&self, target: &[f64], strategy: &[f64]) -> f64 {
        self.terms()
            .map(|(term, range)| term.divergence(&target[range.clone()], &strategy[range]))
            .sum()
    }

    fn hessian_gradient(&self, strategy: &[f64], covector: &[f64], gradient: &mut [f64]) {
        for (term, range) in self.terms() {
            term.hessian_gradient(
                &strategy[range.clone()],
                &covector[range.clone()],
                &mut gradient[range],
            );
        }
    }
}
