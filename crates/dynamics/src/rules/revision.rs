//! Rules by which the members of a population switch strategies.

use gamedyn_core::vector::{dot, sum_by};
use gamedyn_core::{Domain, Real, Smoothness, sup_norm, with_scratch};
use gamedyn_geometry::{Set, Simplex};

use super::Rule;
use crate::DynamicsError;

/// How members revise. Below, ρ is the population's mass and m = ⟨x, Φ⟩/ρ its mean payoff.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Protocol {
    /// x' = ρ·BR(x) − x, in Euler steps of at least 10⁻⁴, which leave a spiral short of its centre by up to
    /// the square root of that. At a tie, those who already play a best reply stay, and
    /// the others split evenly among the best replies.
    BestResponse,
    /// Brown, von Neumann and Nash: x'ᵢ = ρ\[Φᵢ − m\]₊ − xᵢ Σⱼ\[Φⱼ − m\]₊.
    BrownVonNeumannNash,
    /// Smith: x'ᵢ = Σⱼ xⱼ\[Φᵢ − Φⱼ\]₊ − xᵢ Σⱼ\[Φⱼ − Φᵢ\]₊.
    Smith,
    /// The replicator with a positive rate μ of mutation: x'ᵢ = xᵢ(Φᵢ − m) + μ(ρ/n − xᵢ).
    Mutation(f64),
}

/// A [`Protocol`] on one population's simplex.
#[derive(Clone, Debug)]
pub struct Revision {
    simplex: Simplex,
    protocol: Protocol,
}

impl Revision {
    /// The rule on `set`, which must be a simplex.
    pub fn new(set: &Set, protocol: Protocol) -> Result<Self, DynamicsError> {
        if let Protocol::Mutation(rate) = protocol {
            DynamicsError::positive("rate of mutation", rate)?;
        }
        match *set {
            Set::Simplex(simplex) => Ok(Self { simplex, protocol }),
            _ => Err(DynamicsError::NeedsSimplex(set.kind())),
        }
    }
}

impl Rule for Revision {
    fn dim(&self) -> usize {
        self.simplex.dim()
    }

    fn contains(&self, strategy: &[f64], tolerance: f64) -> bool {
        self.simplex.contains(strategy, tolerance)
    }

    fn velocity(&self, strategy: &[f64], payoffs: &[f64], velocity: &mut [f64]) {
        let (mass, members) =
            (self.simplex.mass(), || strategy.iter().copied().zip(payoffs.iter().copied()));
        let mean = || dot(strategy, payoffs) / mass;
        match self.protocol {
            Protocol::BestResponse => {
                let best = f64::largest(payoffs);
                let used = members().filter(|&(x, _)| x > 0.0).map(|(_, payoff)| payoff);
                let tied = best - 1e-14 * sup_norm(used).max(best.abs());
                let moving: f64 =
                    members().filter(|&(_, payoff)| payoff < tied).map(|(x, _)| x).sum();
                let arriving =
                    moving / payoffs.iter().filter(|&&payoff| payoff >= tied).count() as f64;
                write(
                    strategy,
                    payoffs,
                    velocity,
                    |x, payoff| if payoff < tied { -x } else { arriving },
                );
            }
            Protocol::BrownVonNeumannNash => {
                let mean = mean();
                let total = sum_by([payoffs], |[payoff]| (payoff - mean).larger(0.0));
                write(strategy, payoffs, velocity, |x, payoff| {
                    mass * (payoff - mean).larger(0.0) - x * total
                });
            }
            Protocol::Smith if strategy.len() <= 16 => {
                write(strategy, payoffs, velocity, |x, own| {
                    members()
                        .map(|(other, payoff)| {
                            (own - payoff) * if own > payoff { other } else { x }
                        })
                        .sum()
                })
            }
            Protocol::Smith => compare_pairs(strategy, payoffs, velocity),
            Protocol::Mutation(rate) => {
                let mean = mean();
                write(strategy, payoffs, velocity, |x, payoff| {
                    x * (payoff - mean) + rate * (mass / strategy.len() as f64 - x)
                })
            }
        }
    }

    /// Rescales, which unlike a projection keeps the digits of tiny shares.
    fn restore(&self, strategy: &mut [f64]) {
        strategy.iter_mut().for_each(|x| *x = x.max(0.0));
        let scale = self.simplex.mass() / strategy.iter().sum::<f64>();
        strategy.iter_mut().for_each(|x| *x *= scale);
    }

    fn error_floor(&self) -> f64 {
        self.simplex.mass()
            * match self.protocol {
                Protocol::BestResponse => 1.0,
                Protocol::Mutation(rate) => 1e-6 * rate.min(1.0),
                Protocol::BrownVonNeumannNash | Protocol::Smith => 1e-6,
            }
    }

    fn smoothness(&self) -> Smoothness {
        match self.protocol {
            Protocol::BestResponse => Smoothness::Jumps { step: 1e-4 },
            Protocol::BrownVonNeumannNash | Protocol::Smith => Smoothness::Kinked,
            Protocol::Mutation(_) => Smoothness::Smooth,
        }
    }
}

/// Writes each strategy's `speed`, given its share and its payoff.
#[inline(always)]
fn write(shares: &[f64], payoffs: &[f64], velocity: &mut [f64], speed: impl Fn(f64, f64) -> f64) {
    for ((velocity, &x), &payoff) in velocity.iter_mut().zip(shares).zip(payoffs) {
        *velocity = speed(x, payoff);
    }
}

/// Smith's sums over all pairs, as running sums in the order of the payoffs. No term is negative, so none cancels.
fn compare_pairs(shares: &[f64], payoffs: &[f64], velocity: &mut [f64]) {
    with_scratch(2 * shares.len(), |scratch| {
        let ranked = scratch.as_chunks_mut().0;
        for (index, entry) in ranked.iter_mut().enumerate() {
            *entry = [payoffs[index], index as f64];
        }
        ranked.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut inflow, mut below, mut last) = (0.0, 0.0, ranked[0][0]);
        for &[payoff, index] in &*ranked {
            inflow += below * (payoff - last);
            velocity[index as usize] = inflow;
            (below, last) = (below + shares[index as usize], payoff);
        }
        let mut lure = 0.0;
        for (above, &[payoff, index]) in ranked.iter().rev().enumerate() {
            lure += above as f64 * (last - payoff);
            velocity[index as usize] -= shares[index as usize] * lure;
            last = payoff;
        }
    });
}
