use faer::linalg::solvers::{PartialPivLu, Solve};
use faer::{Col, Mat};
use gamedyn_core::vector::add_scaled;
use gamedyn_core::{ConvexGame, Domain, Profile, Regularizer, sup_norm};
use gamedyn_geometry::{AnyRegularizer, Set};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::SolveError;
use crate::newton::{LARGEST_DIM, linearize};

/// The logit equilibria x = ∇F\*(λΦ(x)) for the entropy F, from λ = 0 towards infinity.
///
/// They are the rest points of learning with a regulariser of weight 1/λ, and tend to an equilibrium. The
/// path is followed by its length, so λ may fall for a while. It ends where rounding hides it.
///
/// ```
/// use gamedyn_games::SymmetricGame;
/// use gamedyn_solvers::LogitPath;
///
/// // In the stag hunt the path leads to the safe equilibrium, not the better one.
/// let mut path = LogitPath::new(SymmetricGame::new([[4.0, 0.0], [3.0, 3.0]])?)?;
/// let point = path.find(|point| point.precision > 10.0).unwrap();
/// assert!(point.profile[0][1] > 0.999);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LogitPath<G> {
    game: G,
    regularizers: Vec<AnyRegularizer>,
    prior: Vec<f64>,
    /// The part of each payoff that all of the player's strategies share, which is kept out of the scores.
    offsets: Vec<f64>,
    /// The scores, and then λ.
    point: Vec<f64>,
    tangent: Vec<f64>,
    /// The λ at which payoffs begin to matter.
    unit: f64,
    step: f64,
    /// The sign of the Jacobian's determinant. A change means a jump to another path, or a fork.
    is_positive: bool,
    is_started: bool,
    profile: Profile,
    payoffs: Vec<f64>,
}

/// A point of a [`LogitPath`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogitEquilibrium {
    /// λ, per unit of payoff.
    pub precision: f64,
    /// The equilibrium.
    pub profile: Profile,
}

/// A point beside the path, and the equations there in each coordinate's own unit.
struct Prediction {
    point: Vec<f64>,
    units: Vec<f64>,
    factors: PartialPivLu<f64>,
    tangent: Vec<f64>,
    /// Of the angle by which the tangent has turned.
    cosine: f64,
}

impl<G: ConvexGame<Set = Set>> LogitPath<G> {
    /// The path of a game on simplices, budget sets and bounded boxes.
    pub fn new(game: G) -> Result<Self, SolveError> {
        let regularizers = Vec::from_iter(game.sets().iter().map(Set::usual_regularizer));
        if !regularizers.iter().all(|each| each.is_steep() && each.range().is_finite()) {
            return Err(SolveError::Needs("simplices, budgets or bounded boxes"));
        }
        let dim = game.layout().dim();
        if dim > LARGEST_DIM {
            return Err(SolveError::Needs("at most 3,000 strategies, of all players together"));
        }
        Ok(Self {
            regularizers,
            prior: vec![0.0; dim],
            offsets: vec![0.0; dim],
            point: vec![0.0; dim + 1],
            tangent: vec![0.0; dim + 1],
            unit: 1.0,
            step: 0.2,
            is_positive: true,
            is_started: false,
            profile: Profile::zeros(game.layout()),
            payoffs: vec![0.0; dim],
            game,
        })
    }

    /// Adds fixed random scores within ±`size`, before the first point. Such a path has no forks, even in a
    /// game with ties, and different seeds may lead to different equilibria.
    pub fn with_random_prior(mut self, seed: u64, size: f64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        self.prior.fill_with(|| size * random.random_range(-1.0..1.0));
        self
    }

    /// Sets the profile and the payoffs to those at `point`.
    fn visit(&mut self, point: &[f64]) {
        for (regularizer, own) in self.regularizers.iter().zip(self.game.layout().ranges()) {
            regularizer.choice(&point[own.clone()], &mut self.profile.flat_mut()[own]);
        }
        self.game.incentives(0.0, self.profile.flat(), &mut self.payoffs);
        add_scaled(&mut self.payoffs, -1.0, &self.offsets);
    }

    /// The derivative of y − λΦ(x) in the scores y, at the last point visited.
    fn slopes(&mut self, precision: f64) -> Mat<f64> {
        let rates = vec![precision; self.regularizers.len()];
        linearize(
            &mut self.game,
            self.profile.flat(),
            (0.0, &rates),
            |_, player, direction, slope| {
                self.regularizers[player].hessian_gradient(&self.profile[player], direction, slope)
            },
        )
    }

    fn recentered(&self, values: &[f64]) -> Vec<f64> {
        let mut values = values.to_vec();
        for (set, own) in self.game.sets().iter().zip(self.game.layout().ranges()) {
            set.recenter(&mut values[own]);
        }
        values
    }

    /// Moves the shared part of the payoffs into the offsets.
    fn recenter(&mut self) {
        let (dim, recentered) = (self.payoffs.len(), self.recentered(&self.payoffs));
        add_scaled(&mut self.payoffs, -1.0, &recentered);
        add_scaled(&mut self.offsets, 1.0, &self.payoffs);
        for values in [&mut self.point, &mut self.tangent] {
            let precision = values[dim];
            add_scaled(&mut values[..dim], -precision, &self.payoffs);
        }
        self.payoffs = recentered;
    }

    fn start(&mut self) -> Option<()> {
        let dim = self.prior.len();
        self.point[..dim].copy_from_slice(&self.prior);
        self.visit(&self.point.clone());
        self.recenter();
        self.tangent = [&self.payoffs[..], &[1.0]].concat();
        let feedback = (self.slopes(1.0) - Mat::<f64>::identity(dim, dim)).norm_max();
        let size = sup_norm(self.payoffs.iter().copied()).max(feedback);
        self.unit = if size > 0.0 { 1.0 / size } else { 1.0 };
        self.is_started = true;
        self.payoffs.iter().all(|payoff| payoff.is_finite()).then_some(())
    }

    /// Factors the equations one `step` along the tangent, with one more row that keeps changes across it.
    fn predict(&mut self, step: f64) -> Prediction {
        let dim = self.prior.len();
        // Scores far below the best, and a large λ, may change in proportion to themselves.
        let mut units = self.recentered(&self.point);
        units.iter_mut().for_each(|unit| *unit = 1.0 + unit.abs());
        units[dim] = self.point[dim] + self.unit;
        let mut direction = Col::from_fn(dim + 1, |index| self.tangent[index] / units[index]);
        direction /= direction.norm_max();
        let point =
            Vec::from_iter((0..=dim).map(|i| self.point[i] + step * units[i] * direction[i]));
        self.visit(&point);
        let slopes = self.slopes(point[dim]);
        let bordered =
            Mat::from_fn(dim + 1, dim + 1, |row, column| match (row < dim, column < dim) {
                (true, true) => slopes[(row, column)] * (units[column] / units[row]),
                (true, false) => -self.payoffs[row] * (units[column] / units[row]),
                (false, _) => direction[column],
            });
        let factors = bordered.partial_piv_lu();
        let tangent = factors.solve(Col::from_fn(dim + 1, |row| f64::from(row == dim)));
        Prediction {
            cosine: 1.0 / (tangent.norm_l2() * direction.norm_l2()),
            tangent: (0..=dim).map(|index| units[index] * tangent[index]).collect(),
            point,
            units,
            factors,
        }
    }

    /// Predicts, and corrects back to the path. Gives how well the corrections contracted.
    fn attempt(&mut self) -> Option<f64> {
        let Prediction { mut point, units, factors, tangent, cosine } = self.predict(self.step);
        let (dim, is_positive) = (self.prior.len(), has_positive_determinant(&factors));
        if !(cosine > 0.8 && (is_positive == self.is_positive || self.step < 1e-5)) {
            return None;
        }
        let noise = 1e-11 + 1e-15 * point[dim] * sup_norm(self.offsets.iter().copied());
        let (mut allowed, mut contraction) = (0.3 * self.step + noise, 0.0f64);
        for count in 0.. {
            let residual =
                |i: usize| (point[i] - self.prior[i] - point[dim] * self.payoffs[i]) / units[i];
            let change = factors
                .solve(Col::from_fn(dim + 1, |row| if row < dim { residual(row) } else { 0.0 }));
            let size = sup_norm(change.iter().copied());
            if size <= noise || (size > allowed && size <= 1e-7 && count > 0) {
                break;
            } else if size > allowed || size.is_nan() || point[dim] < 0.0 {
                return None;
            }
            (0..=dim).for_each(|index| point[index] -= units[index] * change[index]);
            self.visit(&point);
            (contraction, allowed) = (contraction.max(size / allowed), 0.6 * size);
        }
        (self.point, self.tangent, self.is_positive) = (point, tangent, is_positive);
        Some(contraction)
    }

    fn advance(&mut self) -> Option<()> {
        let mut has_true_tangent = false;
        while self.step > 1e-9 && self.point[self.prior.len()] < 1e30 * self.unit {
            if let Some(contraction) = self.attempt() {
                self.step = (self.step * (0.45 / contraction).clamp(0.7, 2.0)).min(1.0);
                self.recenter();
                return Some(());
            }
            self.step *= 0.5;
            // The tangent so far is that of the last prediction, which lay beside the path.
            if !std::mem::replace(&mut has_true_tangent, true) {
                let here = self.predict(0.0);
                if here.cosine > 0.1 {
                    self.tangent = here.tangent;
                }
            }
        }
        None
    }
}

impl<G: ConvexGame<Set = Set>> Iterator for LogitPath<G> {
    type Item = LogitEquilibrium;

    fn next(&mut self) -> Option<LogitEquilibrium> {
        if self.is_started { self.advance() } else { self.start() }?;
        Some(LogitEquilibrium {
            precision: self.point[self.prior.len()],
            profile: self.profile.clone(),
        })
    }
}

fn has_positive_determinant(factors: &PartialPivLu<f64>) -> bool {
    let mut order = factors.P().arrays().0.to_vec();
    let mut flips = (0..order.len()).filter(|&index| factors.U()[(index, index)] < 0.0).count();
    for index in 0..order.len() {
        while order[index] != index {
            let other = order[index];
            order.swap(index, other);
            flips += 1;
        }
    }
    flips % 2 == 0
}
