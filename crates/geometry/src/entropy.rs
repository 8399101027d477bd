use gamedyn_core::Regularizer;

use crate::Simplex;
use crate::simplex::largest;

/// Negative entropy on a simplex of mass ρ: F(x) = Σ x ln(x/ρ).
///
/// Its choice map is ρ·logit(y), and its conjugate ρ ln Σ exp y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entropy {
    simplex: Simplex,
}

impl Entropy {
    /// The entropy on `simplex`.
    pub fn new(simplex: Simplex) -> Self {
        Self { simplex }
    }

    /// Writes the logarithm of the choice, which stays exact where the choice underflows to 0.
    pub fn log_choice(&self, scores: &[f64], logs: &mut [f64]) {
        let (top, log_sum) = log_sum_exp(scores);
        let offset = self.simplex.mass().ln() - log_sum;
        for (log, score) in logs.iter_mut().zip(scores) {
            *log = (score - top) + offset;
        }
    }
}

impl Regularizer for Entropy {
    type Set = Simplex;

    fn domain(&self) -> &Simplex {
        &self.simplex
    }

    fn choice(&self, scores: &[f64], strategy: &mut [f64]) {
        let top = largest(scores);
        let mut total = 0.0;
        for (weight, score) in strategy.iter_mut().zip(scores) {
            *weight = (score - top).exp();
            total += *weight;
        }
        let scale = self.simplex.mass() / total;
        strategy.iter_mut().for_each(|weight| *weight *= scale);
    }

    fn score(&self, strategy: &[f64], scores: &mut [f64]) {
        for (score, share) in scores.iter_mut().zip(strategy) {
            *score = (share.max(0.0) / self.simplex.mass()).ln();
        }
    }

    fn value(&self, strategy: &[f64]) -> f64 {
        let used = strategy.iter().filter(|&&share| share > 0.0);
        used.map(|share| share * (share / self.simplex.mass()).ln()).sum()
    }

    fn conjugate(&self, scores: &[f64]) -> f64 {
        let (top, log_sum) = log_sum_exp(scores);
        self.simplex.mass() * (top + log_sum)
    }

    fn recenter(&self, scores: &mut [f64]) {
        let top = largest(scores);
        scores.iter_mut().for_each(|score| *score -= top);
    }
}

/// ln Σ exp y in two parts, the largest score and the rest, so that neither overflows.
fn log_sum_exp(scores: &[f64]) -> (f64, f64) {
    let top = largest(scores);
    (top, scores.iter().map(|score| (score - top).exp()).sum::<f64>().ln())
}
