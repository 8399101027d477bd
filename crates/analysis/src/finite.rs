//! What can be read exactly from a finite game's tables.

use gamedyn_core::{Game, Profile, relative_gap, sup_norm};
use gamedyn_games::{FiniteGame, SymmetricGame};
use serde::{Deserialize, Serialize};

use crate::AnalysisError;
use crate::equilibrium::gains;

/// How the outcomes are numbered.
struct Outcomes {
    count: usize,
    actions: Vec<usize>,
    strides: Vec<usize>,
}

impl Outcomes {
    fn new(game: &FiniteGame) -> Self {
        let actions = game.actions();
        let strides = actions
            .iter()
            .scan(1, |stride, count| Some(std::mem::replace(stride, *stride * count)))
            .collect();
        Self { count: game.outcomes(), actions, strides }
    }

    fn action(&self, player: usize, outcome: usize) -> usize {
        outcome / self.strides[player] % self.actions[player]
    }

    /// `outcome`, but with `player` at its first action.
    fn reset(&self, player: usize, outcome: usize) -> usize {
        outcome - self.action(player, outcome) * self.strides[player]
    }

    /// The outcomes at which `player` is at its first action.
    fn firsts(&self, player: usize) -> impl Iterator<Item = usize> {
        let stride = self.strides[player];
        (0..self.count)
            .step_by(stride * self.actions[player])
            .flat_map(move |start| start..start + stride)
    }
}

/// For each player and action, whether another action pays more whatever the others do.
pub fn dominated_actions(game: &FiniteGame) -> Vec<Vec<bool>> {
    let outcomes = Outcomes::new(game);
    let players = (0..outcomes.actions.len()).map(|player| {
        let (count, stride) = (outcomes.actions[player], outcomes.strides[player]);
        let firsts: Vec<usize> = outcomes.firsts(player).collect();
        let payoff = |action: usize, first: usize| game.payoff(player, first + action * stride);
        // What dominates an action has a larger total, and can itself be taken to be undominated.
        let mut ranked = Vec::from_iter((0..count).map(|action| {
            (firsts.iter().map(|&first| payoff(action, first)).sum::<f64>(), action)
        }));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut is_dominated, mut undominated) = (vec![false; count], Vec::new());
        for (_, action) in ranked {
            is_dominated[action] = undominated.iter().any(|&better| {
                firsts.iter().all(|&first| payoff(better, first) > payoff(action, first))
            });
            undominated.extend((!is_dominated[action]).then_some(action));
        }
        is_dominated
    });
    players.collect()
}

/// The largest gain from deviating, over that player's range of payoffs once strictly dominated
/// actions are removed. If that leaves one payoff, the nearest other payoff sets the scale.
pub fn finite_gap(game: &mut FiniteGame, profile: &Profile) -> Result<f64, AnalysisError> {
    let gains = gains(game, profile)?;
    Ok(sup_norm(
        gains.into_iter().zip(payoff_ranges(game)).map(|(gain, range)| relative_gap(gain, range)),
    ))
}

pub(crate) fn symmetric_gap(
    game: &mut SymmetricGame,
    profile: &Profile,
) -> Result<f64, AnalysisError> {
    let gain = gains(game, profile)?[0];
    Ok(game.two_players().map_or(f64::NAN, |both| relative_gap(gain, payoff_ranges(&both)[0])))
}

fn payoff_ranges(game: &FiniteGame) -> Vec<f64> {
    let mut kept = vec![0];
    for (dominated, stride) in dominated_actions(game).iter().zip(Outcomes::new(game).strides) {
        let actions = (0..dominated.len()).filter(|&action| !dominated[action]);
        kept = actions
            .flat_map(|action| kept.iter().map(move |outcome| outcome + action * stride))
            .collect();
    }
    let ranges = (0..game.layout().players()).map(|player| {
        let payoffs = kept.iter().map(|&outcome| game.payoff(player, outcome));
        let (least, most) = payoffs
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), payoff| {
                (least.min(payoff), most.max(payoff))
            });
        let steps = (0..game.outcomes()).map(|outcome| (game.payoff(player, outcome) - most).abs());
        if most > least {
            most - least
        } else {
            steps.filter(|&step| step > 0.0).fold(f64::INFINITY, f64::min)
        }
    });
    ranges.collect()
}

/// A function P of outcomes that changes by wᵢ times player i's gain whenever i alone deviates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FinitePotential {
    /// The positive weights w. If all are 1, the potential is exact.
    pub weights: Vec<f64>,
    /// P at each outcome, starting from 0.
    pub values: Vec<f64>,
}

impl FinitePotential {
    /// Whether all weights are 1.
    pub fn is_exact(&self) -> bool {
        self.weights.iter().all(|&weight| weight == 1.0)
    }
}

/// The game's exact potential or, failing that, a weighted one. `None` proves that it has neither.
pub fn finite_potential(game: &FiniteGame) -> Option<FinitePotential> {
    let outcomes = Outcomes::new(game);
    let exact = with_weights(game, &outcomes, vec![1.0; outcomes.actions.len()]);
    exact.or_else(|| with_weights(game, &outcomes, only_possible_weights(game, &outcomes)?))
}

/// Builds P along one path to each outcome, and checks it against every deviation.
fn with_weights(
    game: &FiniteGame,
    outcomes: &Outcomes,
    weights: Vec<f64>,
) -> Option<FinitePotential> {
    let (mut values, mut sizes) = (vec![0.0; outcomes.count], vec![0.0; outcomes.count]);
    for outcome in 1..outcomes.count {
        let movers = (0..weights.len()).filter(|&player| outcomes.action(player, outcome) > 0);
        let mut paths = movers.map(|player| {
            let before = outcomes.reset(player, outcome);
            let [to, from] =
                [outcome, before].map(|outcome| weights[player] * game.payoff(player, outcome));
            (values[before] + (to - from), sizes[before] + to.abs() + from.abs())
        });
        let (value, size) = paths.next()?;
        if !paths.all(|(other, other_size)| (other - value).abs() <= 1e-14 * (size + other_size)) {
            return None;
        }
        (values[outcome], sizes[outcome]) = (value, size);
    }
    Some(FinitePotential { weights, values })
}

/// Where two players' deviations interact, the interaction must be the same for both once weighted.
fn only_possible_weights(game: &FiniteGame, outcomes: &Outcomes) -> Option<Vec<f64>> {
    let players = outcomes.actions.len();
    let mut weights = vec![0.0; players];
    while let Some(root) = weights.iter().position(|&weight| weight == 0.0) {
        weights[root] = 1.0;
        let mut pending = vec![root];
        while let Some(i) = pending.pop() {
            for j in 0..players {
                if weights[j] > 0.0 {
                    continue;
                }
                let interaction = |player: usize, outcome: usize| {
                    let (without_i, without_j) =
                        (outcomes.reset(i, outcome), outcomes.reset(j, outcome));
                    let [a, b, c, d] =
                        [outcome, without_i, without_j, outcomes.reset(j, without_i)]
                            .map(|at| game.payoff(player, at));
                    let sum = (a - b) - (c - d);
                    if sum.abs() > 1e-14 * sup_norm([a, b, c, d]) { sum } else { 0.0 }
                };
                let strongest = (0..outcomes.count)
                    .max_by(|&a, &b| interaction(i, a).abs().total_cmp(&interaction(i, b).abs()))?;
                if interaction(i, strongest) != 0.0 {
                    weights[j] =
                        Some(weights[i] * interaction(i, strongest) / interaction(j, strongest))
                            .filter(|w| *w > 0.0 && w.is_finite())?;
                    pending.push(j);
                }
            }
        }
    }
    Some(weights)
}
