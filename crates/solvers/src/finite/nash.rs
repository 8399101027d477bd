//! One Nash equilibrium, by the method that suits the game.

use gamedyn_analysis::{finite_gap, pure_equilibria, symmetric_gap};
use gamedyn_core::{Game, Profile, player_gaps, sup_norm};
use gamedyn_games::{AnyGame, FiniteGame, SymmetricGame};

use super::polytope::Polytope;
use super::reduction::{Reduction, normalized, to_probabilities};
use super::{Candidate, FiniteSolver, Method, lemke_howson, zero_sum};
use crate::logit::{Finisher, LogitPath};
use crate::newton::LARGEST_DIM;
use crate::stopping::Referee;
use crate::{Solution, SolveError};

impl FiniteSolver {
    /// A Nash equilibrium of a game with any number of players.
    pub fn nash(&self, game: &FiniteGame) -> Result<Solution, SolveError> {
        let referee = Referee::new(&self.stopping);
        let (profile, iterations) = self.find(game, game.numbering().players(), &referee)?;
        let gap = finite_gap(&mut game.clone(), &profile)?;
        Ok(referee.solution(profile, gap, iterations))
    }

    /// A strategy of one population that is a best reply to itself.
    pub fn symmetric(&self, game: &SymmetricGame) -> Result<Solution, SolveError> {
        let referee = Referee::new(&self.stopping);
        let (profile, iterations) = self.find(&game.two_players()?, 1, &referee)?;
        let gap = symmetric_gap(&mut game.clone(), &profile)?;
        Ok(referee.solution(profile, gap, iterations))
    }

    /// An equilibrium and the iterations. Two players are one population if `populations` is 1.
    pub(super) fn find(
        &self,
        whole: &FiniteGame,
        populations: usize,
        referee: &Referee,
    ) -> Result<(Profile, usize), SolveError> {
        if self.method == Method::Logit {
            let path = LogitPath::new(as_played(whole, populations)?)?;
            let found = Judge::new(whole, populations)?.finisher(referee).search(&path, true);
            return Ok((found.profile, found.iterations));
        }
        let reduction = Reduction::new(whole)?;
        let game = &reduction.game;
        let found = match pure(game, populations).next() {
            _ if self.method == Method::LemkeHowson && game.numbering().players() != 2 => {
                return Err(SolveError::Needs("two players, or one population"));
            }
            _ if self.method == Method::LemkeHowson => search(game, populations, referee)?,
            Some(weights) => Candidate { weights, iterations: 0 },
            None if zero_sum::is_constant_sum(game) => {
                let mut found = zero_sum::solve(game, referee)?;
                found.weights.truncate(game.layout().range(populations - 1).end);
                found
            }
            None => search(game, populations, referee)?,
        };
        Ok((reduction.lift(&found.weights), found.iterations))
    }
}

/// The weights at each pure equilibrium.
pub(super) fn pure(game: &FiniteGame, populations: usize) -> impl Iterator<Item = Vec<f64>> {
    let outcomes = game.numbering();
    let is_shared = move |&outcome: &usize| {
        populations == outcomes.players()
            || outcomes.action(0, outcome) == outcomes.action(1, outcome)
    };
    pure_equilibria(game).into_iter().filter(is_shared).map(move |outcome| {
        let corner = |player| {
            (0..outcomes.actions(player))
                .map(move |action| f64::from(action == outcomes.action(player, outcome)))
        };
        (0..populations).flat_map(corner).collect()
    })
}

/// Pivots if there are two players, and follows logit paths if that does not do.
fn search(
    game: &FiniteGame,
    populations: usize,
    referee: &Referee,
) -> Result<Candidate, SolveError> {
    let (mut judge, mut pivots) = (Judge::new(game, populations)?, 0);
    if game.numbering().players() == 2 {
        let polytopes = Polytope::list(&judge.normalized, populations);
        // That many pivots cost about as much as a logit path.
        let dim = game.layout().dim();
        let budget = if dim <= LARGEST_DIM { 2000 + dim * dim / 4 } else { usize::MAX };
        let is_good = |weights: &[f64]| judge.gain(weights) <= referee.target().max(1e-14);
        match lemke_howson::search(&polytopes, budget, referee, is_good) {
            Ok(found) => return Ok(found),
            Err(spent) => pivots = spent,
        }
    }
    let path = LogitPath::new(judge.game.clone())?;
    let found = judge.finisher(referee).search(&path, false);
    Ok(Candidate { weights: found.profile.flat().to_vec(), iterations: pivots + found.iterations })
}

fn as_played(game: &FiniteGame, populations: usize) -> Result<AnyGame, SolveError> {
    Ok(match populations == game.numbering().players() {
        true => AnyGame::Finite(game.clone()),
        false => AnyGame::Symmetric(game.one_population()?),
    })
}

/// Judges candidates in the [normalised](normalized) game, which is at least as strict as the gap.
pub(super) struct Judge {
    pub normalized: FiniteGame,
    /// The same, as one population if it is one.
    pub game: AnyGame,
}

impl Judge {
    pub(super) fn new(game: &FiniteGame, populations: usize) -> Result<Self, SolveError> {
        let normalized = normalized(game)?;
        Ok(Self { game: as_played(&normalized, populations)?, normalized })
    }

    pub(super) fn finisher<'a>(
        &'a mut self,
        referee: &'a Referee,
    ) -> Finisher<'a, AnyGame, impl FnMut(&Profile) -> f64> {
        let (game, rates) = (self.game.clone(), vec![1.0; self.game.layout().players()]);
        Finisher { game, rates, gap: |profile: &Profile| self.gain(profile.flat()), referee }
    }

    /// The largest gain from deviating, once the `weights` are scaled to probabilities.
    pub(super) fn gain(&mut self, weights: &[f64]) -> f64 {
        let mut profile = weights.to_vec();
        self.game.layout().ranges().for_each(|own| to_probabilities(&mut profile[own]));
        player_gaps(&mut self.game, &profile).map_or(f64::NAN, sup_norm)
    }
}
