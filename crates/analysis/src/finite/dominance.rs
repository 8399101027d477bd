//! Comparisons between single actions.

use gamedyn_games::FiniteGame;

/// For each player and action, whether another action pays more whatever the others do.
pub fn dominated_actions(game: &FiniteGame) -> Vec<Vec<bool>> {
    (0..game.numbering().players()).map(|player| dominated(game, player)).collect()
}

fn dominated(game: &FiniteGame, player: usize) -> Vec<bool> {
    let (outcomes, payoffs) = (game.numbering(), game.relative_payoffs(player));
    let (count, stride) = (outcomes.actions(player), outcomes.stride(player));
    let firsts: Vec<usize> = outcomes.firsts(player).collect();
    // Each action's total, and where it does best, which is where a rival most likely fails.
    let mut ranked = Vec::from_iter((0..count).map(|action| (0.0, action, f64::NEG_INFINITY, 0)));
    for &first in &firsts {
        for (total, action, peak, place) in &mut ranked {
            let payoff = payoffs[first + *action * stride];
            *total += payoff;
            if payoff > *peak {
                (*peak, *place) = (payoff, first);
            }
        }
    }
    // What dominates an action has a larger total, and can itself be taken to be undominated.
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut is_dominated, mut undominated) = (vec![false; count], Vec::new());
    for (_, action, peak, place) in ranked {
        let beats = |rival: usize, first: usize| {
            payoffs[first + rival * stride] > payoffs[first + action * stride]
        };
        is_dominated[action] = undominated.iter().any(|&(rival, rival_peak)| {
            rival_peak > peak
                && beats(rival, place)
                && firsts.iter().all(|&first| beats(rival, first))
        });
        undominated.extend((!is_dominated[action]).then_some((action, peak)));
    }
    is_dominated
}

/// The outcomes at which no player gains by another action.
pub fn pure_equilibria(game: &FiniteGame) -> Vec<usize> {
    let outcomes = game.numbering();
    let mut is_stable = vec![true; outcomes.count()];
    for player in 0..outcomes.players() {
        let (stride, payoffs) = (outcomes.stride(player), game.relative_payoffs(player));
        for first in outcomes.firsts(player) {
            let own = (first..).step_by(stride).take(outcomes.actions(player));
            let best =
                own.clone().map(|outcome| payoffs[outcome]).fold(f64::NEG_INFINITY, f64::max);
            own.for_each(|outcome| is_stable[outcome] &= payoffs[outcome] == best);
        }
    }
    (0..outcomes.count()).filter(|&outcome| is_stable[outcome]).collect()
}
