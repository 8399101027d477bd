use gamedyn_core::vector::{dot, sum_by};
use gamedyn_core::{Convexity, Domain, Lanes, Norm, Real, Regularizer, with_scratch};

use super::Kernel;
use super::cell::{Cell, Kind};
use super::kernels::{Logarithm, Power, Shannon, below};
use crate::{GeometryError, Set};

/// F(x) = ρ Σ θ(x/ρ) on a simplex of mass ρ, for a steep [`Kernel`] θ.
///
/// A budget set is a simplex with one more share, the unspent one, and so is each interval of a
/// box. On a product F is the sum over the factors. F is steep on every face: a choice never
/// reaches the boundary, and a point on it has infinite scores. Where a budget is all spent, those
/// no longer tell its items apart: use a simplex there.
#[derive(Clone, Debug)]
pub struct Separable<K> {
    kernel: K,
    set: Set,
    cells: Vec<Cell>,
}

/// Σ x ln(x/ρ), whose choice on a simplex is ρ·logit(y). On the orthant it is exp(y − 1).
pub type Entropy = Separable<Shannon>;
/// [`Entropy`] on a box: x ln x + (1 − x) ln(1 − x) on \[0, 1\], whose choice is the logistic curve.
pub type FermiDirac = Entropy;
/// Σ (x − xᵠ) / (q(1 − q)). `new` takes q = ½, and `from_kernel` any [`Power`].
pub type Tsallis = Separable<Power>;
/// −Σ ln x, the logarithmic barrier. Its range is infinite.
pub type Burg = Separable<Logarithm>;

impl<K: Kernel> Separable<K> {
    /// The regulariser on `set`, or an error if it is not defined there.
    pub fn new(set: impl Into<Set>) -> Result<Self, GeometryError>
    where
        K: Default,
    {
        Self::from_kernel(set, K::default())
    }

    /// The regulariser of `kernel` on `set`, or an error if it is not defined there.
    pub fn from_kernel(set: impl Into<Set>, kernel: K) -> Result<Self, GeometryError> {
        let (set, mut cells) = (set.into(), Vec::with_capacity(1));
        let undefined = |set| GeometryError::Undefined { regularizer: K::NAME, set };
        Cell::list(&set, 0, &mut cells).map_err(undefined)?;
        if !K::SUITS_ORTHANT && cells.iter().any(|cell| cell.kind == Kind::Ray) {
            return Err(undefined("an unbounded set"));
        }
        Ok(Self { kernel, set, cells })
    }

    #[inline(never)]
    fn choose_by_cells(&self, scores: &[f64], strategy: &mut [f64]) {
        for cell in &self.cells {
            let (scores, strategy) =
                (&scores[cell.range.clone()], &mut strategy[cell.range.clone()]);
            match cell.kind {
                Kind::Simplex => self.kernel.split(scores, cell.mass, strategy),
                Kind::Ray => strategy[0] = cell.origin + self.kernel.share(scores[0]),
                Kind::Slack => with_scratch(2 * cell.shares(), |scratch| {
                    let (all_scores, amounts) = scratch.split_at_mut(cell.shares());
                    all_scores[..scores.len()].copy_from_slice(scores);
                    let top = f64::largest(all_scores);
                    all_scores.iter_mut().for_each(|score| *score = below(top, *score));
                    self.kernel.split(all_scores, cell.mass, amounts);
                    strategy
                        .iter_mut()
                        .zip(amounts)
                        .for_each(|(x, amount)| *x = cell.origin + *amount);
                }),
            }
        }
    }
}

saved_as!(
    Separable<K>,
    (Set, K),
    |this| (this.set.clone(), this.kernel.clone()),
    |(set, kernel)| Separable::from_kernel(set, kernel),
    K: Kernel
);

impl Entropy {
    /// Writes the logarithm of the choice. On simplices it is exact even where the choice underflows.
    pub fn log_choice(&self, scores: &[f64], logs: &mut [f64]) {
        self.choice(scores, logs);
        logs.iter_mut().for_each(|x| *x = x.ln());
        for cell in self.cells.iter().filter(|cell| cell.kind == Kind::Simplex) {
            let (scores, logs) = (&scores[cell.range.clone()], &mut logs[cell.range.clone()]);
            let (top, top_log) = (f64::largest(scores), f64::largest(logs));
            logs.iter_mut().zip(scores).for_each(|(log, score)| *log = (score - top) + top_log);
        }
    }
}

impl<K: Kernel> Regularizer for Separable<K> {
    #[inline]
    fn domain(&self) -> &dyn Domain {
        match &self.set {
            Set::Simplex(simplex) => simplex,
            set => set,
        }
    }

    fn value(&self, strategy: &[f64]) -> f64 {
        let sum =
            |shares: &[f64]| shares.iter().map(|&share| self.kernel.value(share)).sum::<f64>();
        self.cells.iter().map(|cell| cell.mass * cell.with_shares(strategy, sum)).sum()
    }

    #[inline(always)]
    fn choice(&self, scores: &[f64], strategy: &mut [f64]) {
        match &self.set {
            Set::Simplex(simplex) => self.kernel.split(scores, simplex.mass(), strategy),
            // A short strategy whose address no call sees can stay in its caller's registers.
            _ if strategy.len() <= 4 => {
                let copy = &mut [0.0; 4][..strategy.len()];
                self.choose_by_cells(scores, copy);
                strategy.copy_from_slice(copy);
            }
            _ => self.choose_by_cells(scores, strategy),
        }
    }

    fn choice_lanes(&self, scores: &[Lanes], strategy: &mut [Lanes]) {
        match &self.set {
            Set::Simplex(simplex) => self.kernel.split_lanes(scores, simplex.mass(), strategy),
            _ => Lanes::one_by_one(scores, strategy, |_, scores, strategy| {
                self.choose_by_cells(scores, strategy)
            }),
        }
    }

    fn score(&self, strategy: &[f64], scores: &mut [f64]) {
        for cell in &self.cells {
            let slack = match cell.kind {
                Kind::Slack => {
                    cell.with_shares(strategy, |shares| self.kernel.score(shares[cell.range.len()]))
                }
                Kind::Simplex | Kind::Ray => 0.0,
            };
            for index in cell.range.clone() {
                scores[index] =
                    self.kernel.score(((strategy[index] - cell.origin) / cell.mass).max(0.0))
                        - slack;
            }
        }
    }

    fn range(&self) -> f64 {
        let ranges = self.cells.iter().map(|cell| {
            let (count, value) = (cell.shares() as f64, |share| self.kernel.value(share));
            match cell.kind {
                Kind::Ray => f64::INFINITY,
                _ if count == 1.0 => 0.0,
                _ => {
                    cell.mass
                        * (value(1.0) + (count - 1.0) * value(0.0) - count * value(1.0 / count))
                }
            }
        });
        ranges.sum()
    }

    /// Pinsker's inequality, which θ″ ≥ 1/p carries over from entropy.
    fn convexity(&self) -> Convexity {
        let moduli = self.cells.iter().map(|cell| match cell.kind {
            Kind::Ray => 0.0,
            Kind::Slack if cell.range.len() == 1 => 4.0 / cell.mass,
            Kind::Simplex | Kind::Slack => 1.0 / cell.mass,
        });
        let norm = if self.cells.len() == 1 { Norm::Sum } else { Norm::Euclidean };
        Convexity { modulus: moduli.fold(f64::INFINITY, f64::min), norm }
    }

    fn is_steep(&self) -> bool {
        true
    }

    fn divergence(&self, target: &[f64], strategy: &[f64]) -> f64 {
        let kernel = &self.kernel;
        let term = |(&p, &x): (&f64, &f64)| match p == x {
            true => 0.0,
            false if x == 0.0 => f64::INFINITY,
            false => kernel.value(p) - kernel.value(x) - kernel.score(x) * (p - x),
        };
        let cells = self.cells.iter().map(|cell| {
            let sum = |targets: &[f64]| {
                cell.with_shares(strategy, |shares| {
                    targets.iter().zip(shares).map(term).sum::<f64>()
                })
            };
            cell.mass * cell.with_shares(target, sum)
        });
        cells.sum()
    }

    fn hessian_gradient(&self, strategy: &[f64], covector: &[f64], gradient: &mut [f64]) {
        for cell in &self.cells {
            let (covector, gradient) =
                (&covector[cell.range.clone()], &mut gradient[cell.range.clone()]);
            cell.with_shares(strategy, |shares| {
                gradient
                    .iter_mut()
                    .zip(shares)
                    .for_each(|(weight, &share)| *weight = self.kernel.mobility(share));
                let slack =
                    shares.get(gradient.len()).map_or(0.0, |&share| self.kernel.mobility(share));
                let mean = match cell.kind {
                    Kind::Ray => 0.0,
                    _ => dot(gradient, covector) / (sum_by([gradient], |[weight]| weight) + slack),
                };
                gradient
                    .iter_mut()
                    .zip(covector)
                    .for_each(|(weight, v)| *weight *= cell.mass * (v - mean));
            });
        }
    }
}
