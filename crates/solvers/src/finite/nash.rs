//! One Nash equilibrium, by the method that suits the game.

use gamedyn_analysis::{finite_gap, pure_equilibria, symmetric_gap};
use gamedyn_core::{Game, Profile, player_gains, sup_norm};
use gamedyn_dynamics::ScoreFlow;
use gamedyn_games::{AnyGame, FiniteGame, SymmetricGame};

use super::polytope::Polytope;
use super::reduction::{Reduction, normalized, to_probabilities};
use super::{Candidate, FiniteSolver, Method, lemke_howson, zero_sum};
use crate::convex::descend;
use crate::finisher::{Finisher, Found};
use crate::logit::LogitPath;
use crate::newton::LARGEST_DIM;
use crate::stopping::Referee;
use crate::{Solution, SolveError};

impl FiniteSolver {
    /// A Nash equilibrium of a game with any number of players.
    pub fn nash(&self, game: &FiniteGame) -> Result<Solution, SolveError> {
        let referee = Referee::new(&self.stopping)?;
        let (profile, iterations) = self.find(game, game.outcomes().players(), &referee)?;
        let gap = finite_gap(&mut game.clone(), &profile)?;
        Ok(referee.solution(profile, gap, iterations))
    }

    /// A strategy of one population that is a best reply to itself.
    pub fn symmetric(&self, game: &SymmetricGame) -> Result<Solution, SolveError> {
        let referee = Referee::new(&self.stopping)?;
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
            _ if self.method == Method::LemkeHowson && game.outcomes().players() != 2 => {
                return Err(SolveError::Needs("two players, or one population"));
            }
            _ if self.method == Method::LemkeHowson => search(game, populations, false, referee)?,
            Some(weights) => Candidate { weights, iterations: 0 },
            None if zero_sum::is_strictly_opposed(game) => {
                let mut found = zero_sum::solve(game, referee)?;
                found.weights.truncate(game.layout().range(populations - 1).end);
                found
            }
            None => search(game, populations, true, referee)?,
        };
        Ok((reduction.lift(&found.weights), found.iterations))
    }
}

/// The weights at each pure equilibrium.
pub(super) fn pure(game: &FiniteGame, populations: usize) -> impl Iterator<Item = Vec<f64>> {
    let outcomes = game.outcomes();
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
    may_learn: bool,
    referee: &Referee,
) -> Result<Candidate, SolveError> {
    let (mut judge, dim) = (Judge::new(game, populations)?, game.layout().dim());
    let center = ScoreFlow::replicator(judge.game.clone())?.center();
    let mut best = Found { gap: judge.gain(center.flat()), profile: center, iterations: 0 };
    let enough = referee.target().max(1e-14);
    if game.outcomes().players() == 2 {
        let polytopes = Polytope::list(&judge.normalized, populations);
        // The second budget of pivots costs about as much as a logit path.
        let budgets = [2000, if dim <= LARGEST_DIM { dim * dim / 8 } else { usize::MAX }];
        for (round, budget) in budgets.into_iter().enumerate() {
            match lemke_howson::search(&polytopes, budget, referee, |weights| {
                judge.gain(weights) <= enough
            }) {
                Ok(found) => {
                    return Ok(Candidate {
                        iterations: best.iterations + found.iterations,
                        ..found
                    });
                }
                Err(spent) => best.iterations += spent,
            }
            // Paths are long where many actions are in use, as in a dissipative game, which learning solves.
            if round == 0 && may_learn {
                descend(&mut judge.finisher(referee), &mut best, 100);
            }
            if best.gap <= enough {
                break;
            }
        }
    }
    if best.gap > enough && !referee.is_out_of_time() {
        let path = LogitPath::new(judge.game.clone())?;
        let found = judge.finisher(referee).search(&path, false);
        best.iterations += found.iterations;
        best.consider(found.gap, found.profile);
    }
    Ok(Candidate { weights: best.profile.flat().to_vec(), iterations: best.iterations })
}

fn as_played(game: &FiniteGame, populations: usize) -> Result<AnyGame, SolveError> {
    Ok(match populations == game.outcomes().players() {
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
        player_gains(&mut self.game, &profile).map_or(f64::NAN, sup_norm)
    }
}
