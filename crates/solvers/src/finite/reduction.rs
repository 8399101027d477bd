//! Smaller and better-scaled games with the same equilibria.

use gamedyn_analysis::Dominance;
use gamedyn_core::vector::{extremes, first_largest, scale};
use gamedyn_core::{Game, Layout, Profile};
use gamedyn_games::{FiniteGame, GameError};

/// What is left of a game once strictly dominated actions are removed, again and again.
pub(super) struct Reduction {
    pub game: FiniteGame,
    layout: Layout,
    /// Each player's remaining actions, by their numbers in the whole game.
    kept: Vec<Vec<usize>>,
}

impl Reduction {
    /// A round costs a pass over the game, and a long chain of them may remove one action each.
    const MOST_ROUNDS: usize = 256;

    pub(super) fn new(whole: &FiniteGame) -> Result<Self, GameError> {
        let mut kept =
            Vec::from_iter(whole.actions().into_iter().map(|count| Vec::from_iter(0..count)));
        let mut game = whole.clone();
        for _ in 0..Self::MOST_ROUNDS {
            let mut dominance = Dominance::new(&game);
            let players = game.actions().into_iter().enumerate().map(|(player, count)| {
                // Comparing all pairs of very many short lists would cost more than solving.
                let is_worth = count <= 1000.max(8 * game.outcome_count() / count);
                if is_worth { dominance.all(player) } else { vec![false; count] }
            });
            let dominated = Vec::from_iter(players);
            if !dominated.iter().flatten().any(|&is_out| is_out) {
                break;
            }
            for (kept, dominated) in kept.iter_mut().zip(dominated) {
                let mut dominated = dominated.into_iter();
                kept.retain(|_| dominated.next() == Some(false));
            }
            let outcomes = whole.outcomes().among(&kept);
            let table = |player| outcomes.iter().map(|&at| whole.payoff(player, at)).collect();
            let actions = Vec::from_iter(kept.iter().map(Vec::len));
            game = FiniteGame::from_tables(&actions, (0..kept.len()).map(table).collect())?;
        }
        Ok(Self { game, layout: whole.layout().clone(), kept })
    }

    /// The number in the `whole` game of each remaining outcome.
    pub(super) fn outcomes(&self, whole: &FiniteGame) -> Vec<usize> {
        whole.outcomes().among(&self.kept)
    }

    /// The profile of the whole game with these `weights` on the remaining actions, scaled to probabilities.
    ///
    /// With only the first player's weights it is a profile of one population.
    pub(super) fn lift(&self, weights: &[f64]) -> Profile {
        let mut weights = weights.iter().peekable();
        let strategies = self.kept.iter().zip(self.layout.ranges()).map_while(|(kept, own)| {
            weights.peek()?;
            let mut strategy = vec![0.0; own.len()];
            kept.iter().zip(&mut weights).for_each(|(&action, &weight)| strategy[action] = weight);
            to_probabilities(&mut strategy);
            Some(strategy)
        });
        Vec::from_iter(strategies).into()
    }
}

/// Scales `weights` to add up to 1. If that cannot be done, they are made equal.
pub(super) fn to_probabilities(weights: &mut [f64]) {
    weights.iter_mut().for_each(|weight| *weight = weight.max(0.0) + 0.0);
    match weights.iter().sum::<f64>() {
        total if total.is_normal() => weights.iter_mut().for_each(|weight| *weight /= total),
        _ => weights.fill(1.0 / weights.len() as f64),
    }
}

/// The action of `player` whose worst payoff is best, and all its payoffs.
pub(super) fn safest(game: &FiniteGame, player: usize) -> (usize, Vec<f64>) {
    let (outcomes, payoffs) = (game.outcomes(), game.relative_payoffs(player));
    let stride = outcomes.stride(player);
    let mut worst = vec![f64::INFINITY; outcomes.actions(player)];
    for block in payoffs.chunks(stride * worst.len()) {
        for (worst, run) in worst.iter_mut().zip(block.chunks(stride)) {
            *worst = run.iter().fold(*worst, |a, &b| if b < a { b } else { a });
        }
    }
    let action = first_largest(&worst);
    let own = outcomes.firsts(player).map(|first| payoffs[first + action * stride]);
    (action, own.collect())
}

/// The game in which each payoff is the gain over the player's [safest] action, in units of a best reply's
/// median gain.
///
/// Unlike the range of payoffs, that unit does not let one disastrous action make all others look alike.
pub(super) fn normalized(game: &FiniteGame) -> Result<FiniteGame, GameError> {
    let outcomes = game.outcomes();
    let tables = (0..outcomes.players()).map(|player| {
        let (stride, payoffs) = (outcomes.stride(player), game.relative_payoffs(player));
        let safe = safest(game, player).0 * stride;
        let mut gains = Vec::with_capacity(payoffs.len());
        for block in payoffs.chunks(stride * outcomes.actions(player)) {
            let pairs = block.iter().zip(block[safe..][..stride].iter().cycle());
            gains.extend(pairs.map(|(payoff, safe)| payoff / 2.0 - safe / 2.0));
        }
        let [least, most] = extremes(&gains);
        let best = |first: usize| {
            gains[first..]
                .iter()
                .step_by(stride)
                .take(outcomes.actions(player))
                .fold(0.0, |a, &b| b.max(a))
        };
        let mut bests =
            Vec::from_iter(outcomes.firsts(player).map(best).filter(|&gain| gain > 0.0));
        let unit = match bests.len().checked_sub(1) {
            Some(last) => bests
                .select_nth_unstable_by(last / 2, f64::total_cmp)
                .1
                .max(1e-13 * most)
                .max(-1e-100 * least),
            None => -least,
        };
        scale(&mut gains, 1.0 / unit.max(f64::MIN_POSITIVE));
        gains
    });
    FiniteGame::from_tables(&game.actions(), tables.collect())
}
