//! Rules by which the members of a population switch strategies.

use gamedyn_core::{Domain, Real, dot, sup_norm};
use gamedyn_geometry::{Set, Simplex};

use super::Rule;
use crate::DynamicsError;

/// How members revise. Below, ρ is the population's mass and m = ⟨x, Φ⟩/ρ its mean payoff.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Protocol {
    /// x' = ρ·BR(x) − x, in fixed steps of 10⁻⁴, which leave a spiral short of its centre by up to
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
        let mean = dot(strategy, payoffs) / mass;
        let mut write = |speed: &dyn Fn(f64, f64) -> f64| {
            velocity
                .iter_mut()
                .zip(members())
                .for_each(|(velocity, (x, payoff))| *velocity = speed(x, payoff));
        };
        match self.protocol {
            Protocol::BestResponse => {
                let best = f64::largest(payoffs);
                let used = members().filter(|&(x, _)| x > 0.0).map(|(_, payoff)| payoff);
                let tied = best - 1e-14 * sup_norm(used).max(best.abs());
                let moving: f64 =
                    members().filter(|&(_, payoff)| payoff < tied).map(|(x, _)| x).sum();
                let arriving =
                    moving / payoffs.iter().filter(|&&payoff| payoff >= tied).count() as f64;
                write(&|x, payoff| if payoff < tied { -x } else { arriving });
            }
            Protocol::BrownVonNeumannNash => {
                let total: f64 = payoffs.iter().map(|payoff| (payoff - mean).max(0.0)).sum();
                write(&|x, payoff| mass * (payoff - mean).max(0.0) - x * total);
            }
            Protocol::Smith => write(&|x, own| {
                members()
                    .map(|(other, payoff)| (own - payoff) * if own > payoff { other } else { x })
                    .sum()
            }),
            Protocol::Mutation(rate) => {
                write(&|x, payoff| x * (payoff - mean) + rate * (mass / strategy.len() as f64 - x))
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
            * if let Protocol::Mutation(rate) = self.protocol { 1e-6 * rate.min(1.0) } else { 1e-6 }
    }

    fn fixed_step(&self) -> Option<f64> {
        (self.protocol == Protocol::BestResponse).then_some(1e-4)
    }
}
