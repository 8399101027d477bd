//! One round of the default method.

use super::assignment::Assignment;
use super::balance::{Exchange, Goal, balance};
use super::bundle::Totals;
use super::chains::Chains;
use super::market::Market;
use super::tangents::Tangents;

/// Below this gap, rounding errors and not a lack of work keep the balance from its goal.
const ROUNDING: f64 = 1e-14;

/// The visits per exchange that balancing is allowed at first.
const FIRST_VISITS: usize = 200;

/// What the method keeps between rounds.
pub(super) struct Exchanges {
    markets: Vec<Market>,
    chains: Chains,
    /// The gap to reach.
    target: f64,
    last_gap: f64,
    /// A factor on the tolerance, which shrinks while rounds fail to lower the gap.
    care: f64,
    /// The least gap so far, and the rounds since it last fell by a tenth.
    record: (f64, i32),
    /// The work allowed for balancing, which grows while it is not enough.
    most_visits: usize,
}

impl Exchanges {
    pub(super) fn new(assignment: &Assignment, target: f64) -> Self {
        let markets = assignment.classes.iter().map(|_| Market::default()).collect();
        Self {
            markets,
            chains: Chains::new(assignment.game),
            target,
            last_gap: f64::INFINITY,
            care: 1.0,
            record: (f64::INFINITY, 0),
            most_visits: FIRST_VISITS,
        }
    }

    /// How much cheaper a route must be to be worth adding. What this hides is well below the gap.
    pub(super) fn margin(&self) -> f64 {
        (0.3 * self.last_gap).clamp(1e-15, 0.03)
    }

    /// Moves flow among the known routes, whose link `loads` and `totals` were just surveyed.
    pub(super) fn step(
        &mut self,
        assignment: &mut Assignment,
        loads: &[f64],
        totals: Totals,
        stop: &dyn Fn() -> bool,
    ) {
        let goal = self.goal(totals);
        let traffic = assignment.game.traffic();
        for ((market, class), traffic) in
            self.markets.iter_mut().zip(&mut assignment.classes).zip(traffic)
        {
            *market = Market::open(market, class, traffic, &self.chains);
        }
        let exchanges = self
            .markets
            .iter()
            .zip(traffic)
            .flat_map(|(market, traffic)| market.exchanges(traffic));
        let mut exchanges: Vec<Exchange> = exchanges.collect();
        let mut tangents = Tangents::new(assignment.game.network().links(), &self.chains, loads);
        if !balance(&mut exchanges, &mut tangents, goal, stop) && totals.gap() > ROUNDING {
            self.most_visits = (2 * self.most_visits).min(5000);
        }
        let mut fractions = exchanges.iter().map(Exchange::fraction);
        for ((market, class), traffic) in
            self.markets.iter().zip(&mut assignment.classes).zip(traffic)
        {
            market.trade(class, traffic, &Vec::from_iter(fractions.by_ref().take(market.len())));
        }
    }

    /// Balancing known routes far beyond the gap is wasted while better routes are missing.
    fn goal(&mut self, totals: Totals) -> Goal {
        let gap = totals.gap();
        let is_stuck = gap > 0.9 * std::mem::replace(&mut self.last_gap, gap);
        self.care = (self.care * if is_stuck { 0.5 } else { 2.0 }).clamp(0.01, 1.0);
        // Sweeps can report little gain while two exchanges undo each other. A long standstill overrules them.
        self.record =
            if gap < 0.9 * self.record.0 { (gap, 0) } else { (self.record.0, self.record.1 + 1) };
        let distrust = 0.1f64.powi((self.record.1 - 7).clamp(0, 6));
        // A round aims at 3% of the gap, or at 10% once that has proved dear, and the last one just below the target.
        let least = if self.most_visits > FIRST_VISITS { 0.1 } else { 0.03 };
        let share = distrust * self.care * (0.3 * self.target / gap).clamp(least, 0.1);
        Goal {
            tolerance: share * totals.excess,
            accuracy: share * gap.min(1.0),
            most_visits: self.most_visits,
        }
    }
}
