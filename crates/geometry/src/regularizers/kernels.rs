//! The functions θ of one share from which [`Separable`](super::Separable) regularisers are built.

use gamedyn_core::{Lanes, Real, vectorized};

use crate::GeometryError;

/// A convex function θ on [0, 1] that is steep at 0, with θ″ ≥ 1/p and θ′ concave.
pub trait Kernel: Clone {
    /// The regulariser's name, for messages.
    const NAME: &'static str;
    /// Whether θ′ takes every value on (0, ∞), so that there is a choice on the orthant.
    const SUITS_ORTHANT: bool = false;

    /// θ(p).
    fn value(&self, share: f64) -> f64;

    /// θ′(p).
    fn score(&self, share: f64) -> f64;

    /// The share whose score is `score`.
    fn share(&self, score: f64) -> f64;

    /// 1 / θ″(p).
    fn mobility(&self, share: f64) -> f64;

    /// Writes `mass` times the shares θ′⁻¹(y − μ), for the level μ at which the shares add up to 1.
    fn split(&self, scores: &[f64], mass: f64, amounts: &mut [f64]) {
        // From the level that gives the best score everything, Newton's method rises to μ.
        let (top, mut best) = (f64::largest(scores), self.score(1.0));
        for steps in 0.. {
            let (mut total, mut slope) = (0.0, 0.0);
            for (amount, &score) in amounts.iter_mut().zip(scores) {
                *amount = self.share(below(top, score) + best);
                total += *amount;
                slope += self.mobility(*amount);
            }
            let next = best - (total - 1.0) / slope;
            if next >= best || next.is_nan() || steps == 200 {
                return amounts.iter_mut().for_each(|amount| *amount *= mass / total);
            }
            best = next;
        }
    }

    /// [`split`](Self::split) in each lane.
    fn split_lanes(&self, scores: &[Lanes], mass: f64, amounts: &mut [Lanes]) {
        Lanes::one_by_one(scores, amounts, |_, scores, amounts| self.split(scores, mass, amounts));
    }
}

/// `score − top`, which is 0 also if both are infinite.
#[inline(always)]
pub(super) fn below(top: f64, score: f64) -> f64 {
    if score == top { 0.0 } else { score - top }
}

/// θ(p) = p ln p.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Shannon;

impl Kernel for Shannon {
    const NAME: &'static str = "entropy";
    const SUITS_ORTHANT: bool = true;

    fn value(&self, share: f64) -> f64 {
        if share > 0.0 { share * share.ln() } else { 0.0 }
    }

    #[inline]
    fn score(&self, share: f64) -> f64 {
        share.ln() + 1.0
    }

    fn share(&self, score: f64) -> f64 {
        (score - 1.0).exp()
    }

    fn mobility(&self, share: f64) -> f64 {
        share
    }

    #[inline(always)]
    fn split(&self, scores: &[f64], mass: f64, amounts: &mut [f64]) {
        if scores.len() >= Lanes::COUNT {
            return long_logit(scores, mass, amounts);
        }
        // Recentred scores need no shift, and then their exponentials need not wait for the top.
        match f64::largest(scores) {
            -2.0..2.0 => logit(scores, 0.0, mass, amounts),
            top => {
                // This keeps the branch from being compiled into a choice, which would wait.
                std::hint::black_box(());
                logit(scores, top, mass, amounts)
            }
        }
    }

    fn split_lanes(&self, scores: &[Lanes], mass: f64, amounts: &mut [Lanes]) {
        vectorized(
            #[inline(always)]
            || logit(scores, Lanes::largest(scores), mass, amounts),
        );
    }
}

#[inline(always)]
fn logit<T: Real>(scores: &[T], top: T, mass: f64, amounts: &mut [T]) {
    let total = weigh(scores, top, amounts);
    scale(amounts, T::splat(mass) / total);
}

/// Writes exp(score − top), and gives the sum.
#[inline(always)]
fn weigh<T: Real>(scores: &[T], top: T, weights: &mut [T]) -> T {
    // Adding to −0 is no operation, which the compiler knows.
    let mut total = T::splat(-0.0);
    for (weight, &score) in weights.iter_mut().zip(scores) {
        *weight = (score - top).fast_exp();
        total = total + *weight;
    }
    total
}

#[inline(always)]
fn scale<T: Real>(values: &mut [T], factor: T) {
    for value in values {
        *value = *value * factor;
    }
}

/// One long logit, with its strategies spread across the lanes.
fn long_logit(scores: &[f64], mass: f64, amounts: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            let (chunks, rest) = scores.as_chunks();
            let top = f64::largest(scores);
            let (weights, last_weights) = amounts.as_chunks_mut();
            let mut totals = Lanes::splat(0.0);
            for (weight, &chunk) in weights.iter_mut().zip(chunks) {
                *weight = (Lanes(chunk) - Lanes::splat(top)).fast_exp().0;
                totals = totals + Lanes(*weight);
            }
            let total = totals.0.iter().sum::<f64>() + weigh(rest, top, last_weights);
            scale(amounts, mass / total);
        },
    );
}

/// θ(p) = (p − pᵠ) / (q(1 − q)) for 0 < q < 1. It tends to Shannon's as q → 1, and to Burg's as q → 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Power(f64);

impl Power {
    /// The kernel with the exponent q.
    pub fn new(exponent: f64) -> Result<Self, GeometryError> {
        match exponent > 0.0 && exponent < 1.0 {
            true => Ok(Self(exponent)),
            false => Err(GeometryError::Parameter {
                name: "Tsallis exponent, which lies between 0 and 1,",
                value: exponent,
            }),
        }
    }
}

saved_as!(Power, f64, |power| power.0, Power::new);

/// The exponent ½.
impl Default for Power {
    fn default() -> Self {
        Self(0.5)
    }
}

impl Kernel for Power {
    const NAME: &'static str = "Tsallis entropy";

    fn value(&self, share: f64) -> f64 {
        (share - share.powf(self.0)) / (self.0 * (1.0 - self.0))
    }

    fn score(&self, share: f64) -> f64 {
        (1.0 / self.0 - share.powf(self.0 - 1.0)) / (1.0 - self.0)
    }

    fn share(&self, score: f64) -> f64 {
        let base = 1.0 / self.0 - (1.0 - self.0) * score;
        // The usual exponent needs no general power, which takes ten times as long.
        if self.0 == 0.5 { 1.0 / (base * base) } else { base.powf(1.0 / (self.0 - 1.0)) }
    }

    fn mobility(&self, share: f64) -> f64 {
        if self.0 == 0.5 { share * share.sqrt() } else { share.powf(2.0 - self.0) }
    }
}

/// θ(p) = −ln p.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Logarithm;

impl Kernel for Logarithm {
    const NAME: &'static str = "Burg entropy";

    fn value(&self, share: f64) -> f64 {
        -share.ln()
    }

    fn score(&self, share: f64) -> f64 {
        -1.0 / share
    }

    fn share(&self, score: f64) -> f64 {
        -1.0 / score
    }

    fn mobility(&self, share: f64) -> f64 {
        share * share
    }
}
