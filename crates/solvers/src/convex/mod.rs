//! Equilibria of population and continuous games, on any product of convex sets.
//!
//! Extragradient steps converge in every dissipative game, and so in every game with a concave potential.
//! Newton's method finishes what they begin. If they cycle, and the sets are simplices, budgets or boxes,
//! the [path of logit equilibria](crate::LogitPath) leads to an equilibrium.
//!
//! ```
//! use gamedyn_games::classics::cournot;
//! use gamedyn_solvers::convex::ConvexSolver;
//!
//! let solution = ConvexSolver::new().equilibrium(&cournot(2, 10.0, 1.0)?)?;
//! assert!(solution.gap <= 1e-10 && (solution.profile[0][0] - 3.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod descent;
mod extragradient;

pub use descent::{Averaged, Descent};
use extragradient::Extragradient;
use gamedyn_analysis::{AnalysisError, Sampler, projected_step, scaled_gap};
use gamedyn_core::{
    ConvexGame, Domain, Game, Profile, Regularizer, Status, extent, sup_distance, sup_norm,
};
use gamedyn_games::FormulaGame;
use gamedyn_geometry::Set;

use crate::finisher::{Finisher, Found};
use crate::logit::LogitPath;
use crate::nonlinear::NonlinearSolver;
use crate::stopping::{Referee, stopping_setters};
use crate::{Solution, SolveError, Stopping, newton};

/// Finds a profile at which no player gains to first order. If payoffs are concave it is a Nash equilibrium.
#[derive(Clone, Debug, Default)]
pub struct ConvexSolver {
    stopping: Stopping,
    start: Option<Profile>,
}

impl ConvexSolver {
    /// From the centre of the sets, to a gap of 1e-10.
    pub fn new() -> Self {
        Self::default()
    }

    stopping_setters!();

    /// Sets where to start.
    pub fn start_at(self, start: Profile) -> Self {
        Self { start: Some(start), ..self }
    }

    /// An equilibrium, whose gap is the larger of its [`scaled_gap`] and its [`projected_step`].
    pub fn equilibrium<G: ConvexGame<Set = Set> + Clone>(
        &self,
        game: &G,
    ) -> Result<Solution, SolveError> {
        let (referee, mut judged) = (Referee::new(&self.stopping)?, game.clone());
        let start = self.start.clone().map_or_else(|| first_profile(&mut judged), Ok)?;
        let first_gap = gap(&mut judged, &start, &start)?;
        let rates = rates(&mut judged, &start);
        let gap = |profile: &Profile| gap(&mut judged, profile, &start).unwrap_or(f64::INFINITY);
        let mut finisher = Finisher { game: game.clone(), rates, gap, referee: &referee };
        let mut best = Found { profile: start.clone(), gap: first_gap, iterations: 0 };
        let path = LogitPath::new(game.clone()).ok().filter(|_| !game.has_jumps());
        descend(&mut finisher, &mut best, if path.is_some() { 500 } else { 20_000 });
        if let Some(path) =
            path.filter(|_| best.gap > referee.target().max(1e-13) && !referee.is_out_of_time())
        {
            let found = finisher.search(&path, false);
            best.iterations += found.iterations;
            best.consider(found.gap, found.profile);
        }
        Ok(referee.solution(best.profile, best.gap, best.iterations))
    }

    /// The same, with the help of the utilities themselves and their second derivatives. Those get down
    /// curved valleys, and off saddles.
    pub fn formula_equilibrium(&self, game: &FormulaGame) -> Result<Solution, SolveError> {
        let (referee, layout) = (Referee::new(&self.stopping)?, game.layout());
        self.start.iter().try_for_each(|start| gap(&mut game.clone(), start, start).map(drop))?;
        let is_worthwhile = !game.has_jumps()
            && layout.dim() <= 300
            && (layout.players() == 1 || !game.shape().is_concave);
        let local = NonlinearSolver::new().stopping(referee.left());
        let local = self.start.iter().cloned().fold(local, NonlinearSolver::start_at);
        let found = is_worthwhile.then(|| local.equilibrium(&game.on_manifolds()?).ok()).flatten();
        let spent = found.as_ref().map_or(0, |found| found.iterations);
        let start = found
            .filter(|found| found.status == Status::Converged)
            .map(|found| found.point.profile);
        let rest = Self { stopping: referee.left(), start: start.or(self.start.clone()) };
        let Solution { profile, gap, iterations, .. } = rest.equilibrium(game)?;
        Ok(referee.solution(profile, gap, spent + iterations))
    }
}

fn gap(
    game: &mut impl ConvexGame<Set = Set>,
    profile: &Profile,
    start: &Profile,
) -> Result<f64, AnalysisError> {
    Ok(scaled_gap(game, profile, Some(start))?.max(projected_step(game, profile)?))
}

/// Takes extragradient steps from the `best` point, until the gap has not fallen in `patience` of them.
pub(crate) fn descend<G: ConvexGame<Set = Set>>(
    finisher: &mut Finisher<G, impl FnMut(&Profile) -> f64>,
    best: &mut Found,
    patience: usize,
) {
    let Finisher { game, rates, gap, referee } = finisher;
    let (mut now, dim) = (best.profile.clone(), game.layout().dim());
    let rate = rates.iter().copied().fold(f64::INFINITY, f64::min);
    let Some(mut method) = Extragradient::new(game, now.flat(), rate) else { return };
    // Newton's method waits until the steps have cost about as much as it will.
    let mut next_finish =
        if dim <= newton::LARGEST_DIM { 8 + dim * dim / 2000 } else { usize::MAX };
    let (mut mark, mut marked_at, mut steps) = (best.gap, 0, 0);
    while best.gap > referee.target()
        && steps - marked_at <= patience.max(marked_at)
        && !referee.is_out_of_time()
    {
        if (0..8).try_for_each(|_| method.advance(game)).is_none() {
            return;
        }
        (steps, best.iterations) = (steps + 8, best.iterations + 8);
        now.flat_mut().copy_from_slice(&method.profile);
        let reached = gap(&now);
        best.consider(reached, now.clone());
        if dim <= newton::LARGEST_DIM
            && (steps >= next_finish || (reached <= referee.target() && dim <= 100))
        {
            next_finish = 2 * steps;
            *rates = self::rates(game, &now);
            let (end, count) = newton::finish(game, &method.profile, rates, referee);
            now.flat_mut().copy_from_slice(&end);
            best.iterations += count;
            best.consider(gap(&now), now.clone());
        }
        if best.gap < 0.9 * mark {
            (mark, marked_at) = (best.gap, steps);
        }
    }
}

/// The centre of the sets or, if the payoffs are not finite there, a random profile where they are.
fn first_profile(game: &mut impl ConvexGame<Set = Set>) -> Result<Profile, AnalysisError> {
    let center = game.sets().iter().map(|set| {
        let mut strategy = vec![0.0; set.dim()];
        set.usual_regularizer().choice(&vec![0.0; set.dim()], &mut strategy);
        strategy
    });
    let (center, mut sampler) =
        (Profile::from(Vec::from_iter(center)), Sampler::new(game.sets(), 0));
    let mut payoffs = center.flat().to_vec();
    let mut candidates =
        std::iter::once(center).chain(std::iter::repeat_with(|| sampler.sample()).take(100));
    let is_defined = |profile: &Profile| {
        game.incentives(0.0, profile.flat(), &mut payoffs);
        payoffs.iter().all(|payoff| payoff.is_finite())
    };
    candidates.find(is_defined).ok_or(AnalysisError::NotFinite)
}

/// For each player, the rate at which Φ would change about as fast as its strategy, near `profile`.
fn rates(game: &mut impl ConvexGame<Set = Set>, profile: &Profile) -> Vec<f64> {
    let mut near = Sampler::new(game.sets(), 1).sample();
    near.flat_mut()
        .iter_mut()
        .zip(profile.flat())
        .for_each(|(far, x)| *far = x + 1e-4 * (*far - x));
    let (mut payoffs, mut others) = (profile.clone(), profile.clone());
    game.incentives(0.0, profile.flat(), payoffs.flat_mut());
    game.incentives(0.0, near.flat(), others.flat_mut());
    let rates = game.sets().iter().enumerate().map(|(player, set)| {
        let moved = sup_distance(&near[player], &profile[player]);
        let by_slope = moved / sup_distance(&others[player], &payoffs[player]);
        let by_size =
            1e6 * extent(set, &profile[player]) / sup_norm(payoffs[player].iter().copied());
        [by_slope, 1e-6 * by_size, 1.0]
            .into_iter()
            .find(|rate| rate.is_normal())
            .unwrap_or(1.0)
            .min(by_size)
    });
    rates.collect()
}
