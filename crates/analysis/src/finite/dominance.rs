//! Comparisons between single actions.

use gamedyn_core::Real;
use gamedyn_games::FiniteGame;

/// For each player and action, whether another action pays more whatever the others do.
pub fn dominated_actions(game: &FiniteGame) -> Vec<Vec<bool>> {
    let mut dominance = Dominance::new(game);
    (0..game.outcomes().players()).map(|player| dominance.all(player)).collect()
}

/// Tests of strict dominance, each made when it is first asked for. One test looks at every rival action.
#[derive(Clone, Debug)]
pub struct Dominance<'a> {
    game: &'a FiniteGame,
    players: Vec<Ranking>,
}

#[derive(Clone, Debug)]
struct Ranking {
    firsts: Vec<usize>,
    /// Each action's total and greatest payoff, and where that is, which is where a rival most likely fails.
    records: Vec<(f64, f64, usize)>,
    /// The actions by falling total. What dominates an action comes before it, or ties with it by rounding.
    order: Vec<usize>,
    known: Vec<Option<bool>>,
}

impl<'a> Dominance<'a> {
    /// No tests of `game` yet.
    pub fn new(game: &'a FiniteGame) -> Self {
        let outcomes = game.outcomes();
        let rank = |player: usize| {
            let (payoffs, stride) = (game.relative_payoffs(player), outcomes.stride(player));
            let firsts = Vec::from_iter(outcomes.firsts(player));
            let mut records = vec![(0.0, f64::NEG_INFINITY, 0); outcomes.actions(player)];
            for (block, firsts) in
                payoffs.chunks(outcomes.stride(player + 1)).zip(firsts.chunks(stride))
            {
                for (run, (total, peak, place)) in block.chunks_exact(stride).zip(&mut records) {
                    for (&payoff, &first) in run.iter().zip(firsts) {
                        *total += payoff;
                        if payoff > *peak {
                            (*peak, *place) = (payoff, first);
                        }
                    }
                }
            }
            let mut order = Vec::from_iter(0..records.len());
            order.sort_by(|&a, &b| records[b].0.total_cmp(&records[a].0));
            Ranking { firsts, known: vec![None; order.len()], records, order }
        };
        Self { game, players: (0..outcomes.players()).map(rank).collect() }
    }

    /// Whether another action of `player` pays more than `action`, whatever the others do.
    ///
    /// # Panics
    /// Like a slice, if there is no such player or action.
    pub fn is_dominated(&mut self, player: usize, action: usize) -> bool {
        let Ranking { firsts, records, order, known } = &mut self.players[player];
        let (payoffs, stride) =
            (self.game.relative_payoffs(player), self.game.outcomes().stride(player));
        let (total, peak, place) = records[action];
        let beats = |rival: usize, first: usize| {
            payoffs[first + rival * stride] > payoffs[first + action * stride]
        };
        *known[action].get_or_insert_with(|| {
            order.iter().take_while(|&&rival| records[rival].0 >= total).any(|&rival| {
                records[rival].1 > peak
                    && beats(rival, place)
                    && firsts.iter().all(|&first| beats(rival, first))
            })
        })
    }

    /// [`is_dominated`](Self::is_dominated) for each action of `player`.
    pub fn all(&mut self, player: usize) -> Vec<bool> {
        (0..self.players[player].known.len())
            .map(|action| self.is_dominated(player, action))
            .collect()
    }

    /// The least and the greatest of `values`, one for each outcome, where no action is dominated.
    pub fn extremes(&mut self, values: &[f64]) -> [f64; 2] {
        let outcomes = self.game.outcomes();
        let [mut least, mut most] = [f64::INFINITY, f64::NEG_INFINITY];
        for (outcome, &value) in values.iter().enumerate() {
            let is_out = |player| self.is_dominated(player, outcomes.action(player, outcome));
            if (value < least || value > most) && !(0..outcomes.players()).any(is_out) {
                (least, most) = (least.min(value), most.max(value));
            }
        }
        [least, most]
    }
}

/// The outcomes at which no player gains by another action.
pub fn pure_equilibria(game: &FiniteGame) -> Vec<usize> {
    let outcomes = game.outcomes();
    let mut is_stable = vec![true; outcomes.count()];
    for player in 0..outcomes.players() {
        let (stride, payoffs) = (outcomes.stride(player), game.relative_payoffs(player));
        let (block, mut best) = (outcomes.stride(player + 1), vec![0.0; stride]);
        for (payoffs, is_stable) in payoffs.chunks(block).zip(is_stable.chunks_mut(block)) {
            if stride == 1 {
                let best = f64::largest(payoffs);
                is_stable
                    .iter_mut()
                    .zip(payoffs)
                    .for_each(|(is_stable, &payoff)| *is_stable &= payoff == best);
                continue;
            }
            best.fill(f64::NEG_INFINITY);
            for run in payoffs.chunks(stride) {
                best.iter_mut().zip(run).for_each(|(best, &payoff)| *best = payoff.larger(*best));
            }
            for (run, is_stable) in payoffs.chunks(stride).zip(is_stable.chunks_mut(stride)) {
                is_stable
                    .iter_mut()
                    .zip(run.iter().zip(&best))
                    .for_each(|(is_stable, (a, b))| *is_stable &= a == b);
            }
        }
    }
    (0..outcomes.count()).filter(|&outcome| is_stable[outcome]).collect()
}
