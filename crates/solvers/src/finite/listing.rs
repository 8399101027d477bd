//! All Nash equilibria of a small matrix game, and several of any other.

use gamedyn_analysis::payoff_ranges;
use gamedyn_core::{Game, Profile, Status, player_gains, relative_gap, sup_distance, sup_norm};
use gamedyn_games::{FiniteGame, SymmetricGame};
use serde::{Deserialize, Serialize};

use super::nash::{Judge, pure};
use super::polytope::Polytope;
use super::reduction::Reduction;
use super::{FiniteSolver, enumeration, lemke_howson};
use crate::SolveError;
use crate::logit::LogitPath;
use crate::newton::LARGEST_DIM;
use crate::stopping::Referee;

/// The most equilibria in a list that is not complete anyway.
const MOST_FOUND: usize = 1000;

/// A list of Nash equilibria.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Equilibria {
    /// Whether all of them reach the gap.
    pub status: Status,
    /// The largest of their gaps.
    pub gap: f64,
    /// The time that the search took.
    pub seconds: f64,
    /// Whether there are others.
    pub listing: Listing,
    /// The equilibria, those with the fewest actions in use first. There is at least one.
    pub profiles: Vec<Profile>,
}

/// How much of the set of equilibria a list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Listing {
    /// Every equilibrium.
    All,
    /// There are continua, and the list has all their corners, and all isolated equilibria.
    Extreme,
    /// There may be others: the game has more than two players, is too large, or has
    /// differences of payoff that are 10⁸ times the typical one.
    Partial,
}

impl FiniteSolver {
    /// Lists the Nash equilibria.
    pub fn all(&self, game: &FiniteGame) -> Result<Equilibria, SolveError> {
        self.list(game, game.outcomes().players())
    }

    /// Lists the strategies of one population that are best replies to themselves.
    pub fn all_symmetric(&self, game: &SymmetricGame) -> Result<Equilibria, SolveError> {
        self.list(&game.two_players()?, 1)
    }

    fn list(&self, whole: &FiniteGame, populations: usize) -> Result<Equilibria, SolveError> {
        let (referee, reduction) = (Referee::new(&self.stopping)?, Reduction::new(whole)?);
        let (game, players) = (&reduction.game, whole.outcomes().players());
        let mut judge = Judge::new(game, populations)?;
        let polytopes = (players == 2).then(|| Polytope::list(&judge.normalized, populations));
        // It comes first, since a list that runs out of time must still hold one.
        let first = self.find(whole, populations, &referee)?.0;
        // Among payoffs of very different sizes, rounding cannot tell which vertices are tied.
        let is_even = (0..players).all(|player| {
            sup_norm(judge.normalized.relative_payoffs(player).iter().copied()) < 1e8
        });
        let all = polytopes
            .as_ref()
            .filter(|_| is_even)
            .and_then(|each| enumeration::extreme_equilibria(each, &referee));
        let all = all.filter(|(found, _)| found.iter().all(|weights| judge.gain(weights) < 1e-6));
        let (found, mut listing) = match all {
            Some(all) => all,
            None if game.outcome_count() == 1 => (pure(game, populations).collect(), Listing::All),
            None if players == 1 && game.outcome_count() <= MOST_FOUND => {
                (pure(game, 1).collect(), Listing::Extreme)
            }
            None => (several(game, polytopes, &mut judge, &referee)?, Listing::Partial),
        };
        let mut profiles = Vec::from_iter(found.iter().map(|weights| reduction.lift(weights)));
        // Every game has an equilibrium, so only rounding can leave the list empty.
        if profiles.is_empty() || listing == Listing::Partial {
            listing = Listing::Partial;
            let mut distinct = vec![first];
            for profile in profiles {
                let is_new =
                    distinct.iter().all(|known| sup_distance(known.flat(), profile.flat()) > 1e-6);
                distinct.extend(is_new.then_some(profile));
            }
            profiles = distinct;
        }
        let in_use =
            |profile: &Profile| profile.flat().iter().filter(|&&chance| chance > 0.0).count();
        profiles.sort_by(|a, b| {
            in_use(a)
                .cmp(&in_use(b))
                .then(b.flat().partial_cmp(a.flat()).unwrap_or(std::cmp::Ordering::Equal))
        });

        let (ranges, mut whole) = (payoff_ranges(whole), whole.clone());
        let gap = sup_norm(profiles.iter().flat_map(|profile| {
            let gains = player_gains(&mut whole, &profile.flat().repeat(players / populations));
            gains.into_iter().flatten().zip(&ranges).map(|(gain, &range)| relative_gap(gain, range))
        }));
        Ok(Equilibria {
            status: referee.status(gap),
            gap,
            seconds: referee.seconds(),
            listing,
            profiles,
        })
    }
}

/// The pure equilibria, and the ends of many paths.
fn several(
    game: &FiniteGame,
    polytopes: Option<Vec<Polytope>>,
    judge: &mut Judge,
    referee: &Referee,
) -> Result<Vec<Vec<f64>>, SolveError> {
    let mut found = Vec::from_iter(pure(game, judge.game.layout().players()).take(MOST_FOUND));
    if let Some(polytopes) = polytopes {
        let starts = lemke_howson::starts(&polytopes).into_iter().take(MOST_FOUND);
        found.extend(
            starts.filter_map(|start| lemke_howson::follow(&polytopes, start, 4096, referee).1),
        );
    } else if game.layout().dim() <= LARGEST_DIM {
        let mut finisher = judge.finisher(referee);
        for seed in 0..32 {
            let path = LogitPath::new(finisher.game.clone())?.with_random_prior(seed, 3.0);
            let end = finisher.leave(path, false);
            found.push(end.profile.flat().to_vec());
        }
    }
    found.retain(|weights| judge.gain(weights) <= referee.target());
    Ok(found)
}
