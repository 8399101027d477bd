//! Minimises the potential over exchanges, each of which shifts load within its own bounds.
//!
//! A sweep gives each exchange in turn a Newton step. Most exchanges are small, or combinations of
//! others, so between sweeps of all of them those that matter are swept many times, with momentum.

use std::ops::RangeInclusive;

use super::difference::Difference;
use super::tangents::Tangents;

/// The sweeps in a burst over the chosen exchanges. Each burst may be twice as long as the last.
const BURST: RangeInclusive<usize> = 8..=1024;
/// A burst ends early when this share of the gain is left.
const BURST_GOAL: f64 = 0.01;
/// An exchange is chosen if its shares of the gain and the slack exceed this times its share of work.
const CHOSEN_ABOVE: f64 = 1.2;

pub(super) struct Exchange<'a> {
    difference: Difference<'a>,
    /// The least and the most load that it can shift.
    bounds: [f64; 2],
    shift: f64,
    /// The shift after the sweep before the last.
    earlier: f64,
    /// What shifting to a bound would have gained at the last visit, had costs stayed as they were.
    gain: f64,
    /// Whether it takes part in bursts. Dropping it again would let it undo its partners' work.
    is_chosen: bool,
}

impl<'a> Exchange<'a> {
    /// The trials in a search along one exchange. Each can shrink it tenfold, so they span every `f64`.
    const MOST_TRIALS: usize = 700;

    pub(super) fn new(difference: Difference<'a>, bounds: [f64; 2]) -> Self {
        Self { difference, bounds, shift: 0.0, earlier: 0.0, gain: 0.0, is_chosen: false }
    }

    /// The share of its room that it has used: from −1, all of it backward, to 1, all of it forward.
    pub(super) fn fraction(&self) -> f64 {
        if self.shift == 0.0 {
            0.0
        } else {
            self.shift / self.bounds[usize::from(self.shift > 0.0)].abs()
        }
    }

    /// The time that a visit takes, in chains.
    fn work(&self) -> f64 {
        (self.difference.sides[0].len() + self.difference.sides[1].len() + 4) as f64
    }

    /// How far it can shift either way.
    fn slack(&self) -> f64 {
        (self.shift - self.bounds[0]).min(self.bounds[1] - self.shift)
    }

    /// Tells whether the step was too long for the tangents.
    #[inline]
    fn step(&mut self, step: f64, tangents: &mut Tangents) -> bool {
        let from = self.shift;
        self.shift = (from + step).max(self.bounds[0]).min(self.bounds[1]);
        self.shift != from && tangents.shift(&self.difference, self.shift - from)
    }

    /// Takes a Newton step, and gives the excess cost of the loaded side before it.
    #[inline]
    fn relax(&mut self, tangents: &mut Tangents) -> f64 {
        let (excess, slope) = tangents.measure(&self.difference);
        let from = self.shift;
        self.gain = excess * (from - self.bounds[usize::from(excess < 0.0)]);
        if self.gain > 0.0 && self.step(-excess / slope, tangents) {
            self.correct_overshoot(from, excess, tangents);
        }
        excess
    }

    /// On a curve, a step `from` a point with this `excess` can go too far. It then searches back.
    #[cold]
    fn correct_overshoot(&mut self, from: f64, excess: f64, tangents: &mut Tangents) {
        // Shifts on either side of the balance, each with its share of the first excess.
        let mut ends = [(from, 1.0); 2];
        for trial in 0..Self::MOST_TRIALS {
            let left = tangents.measure(&self.difference).0 / excess;
            if left > -0.5 && (left < 0.5 || trial == 0) {
                return;
            }
            ends[usize::from(left <= 0.0 || left.is_nan())] = (self.shift, left);
            let [(short, above), (long, below)] = ends;
            let share =
                if below.is_finite() { (above / (above - below)).clamp(0.1, 0.5) } else { 0.1 };
            self.step(short + share * (long - short) - self.shift, tangents);
        }
        self.step(ends[0].0 - self.shift, tangents);
    }
}

/// Shifts until the goal is met or `stop` says so. Gives `false` if the visits ran out first.
pub(super) fn balance(
    exchanges: &mut [Exchange],
    tangents: &mut Tangents,
    Goal { tolerance, accuracy, most_visits }: Goal,
    stop: &dyn Fn() -> bool,
) -> bool {
    let all_work: f64 = exchanges.iter().map(Exchange::work).sum();
    let mut visits = 0;
    let mut sweeps = *BURST.start();
    while visits < most_visits * exchanges.len() {
        let (mut gain, mut slack) = (0.0, f64::MIN_POSITIVE);
        for exchange in exchanges.iter_mut() {
            exchange.relax(tangents);
            gain += exchange.gain;
            slack += exchange.slack();
        }
        visits += exchanges.len();
        if gain <= tolerance || stop() {
            return true;
        }
        // Those with much to gain need partners with room to move, even if these are in balance now.
        for exchange in exchanges.iter_mut() {
            let share = exchange.gain / gain + exchange.slack() / slack;
            exchange.is_chosen |= share > CHOSEN_ABOVE * exchange.work() / all_work;
        }
        let mut chosen: Vec<_> =
            exchanges.iter_mut().filter(|exchange| exchange.is_chosen).collect();
        let enough = (0.5 * tolerance).max(BURST_GOAL * gain);
        visits += chosen.len() * accelerate(&mut chosen, tangents, sweeps, enough, stop);
        tangents.sharpen(accuracy);
        sweeps = (2 * sweeps).min(*BURST.end());
    }
    false
}

/// How well to balance.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// The total gain that may be left.
    pub tolerance: f64,
    /// The same, relative to the total cost.
    pub accuracy: f64,
    /// The visits per exchange after which it is better to look for new routes.
    pub most_visits: usize,
}

/// Sweeps with Nesterov's momentum until less than `enough` is left to gain. Gives the sweeps made.
fn accelerate(
    exchanges: &mut [&mut Exchange],
    tangents: &mut Tangents,
    most_sweeps: usize,
    enough: f64,
    stop: &dyn Fn() -> bool,
) -> usize {
    let chains = tangents.chains_of(exchanges.iter().map(|exchange| exchange.difference));
    let mut streak = 0.0;
    for sweep in 1..=most_sweeps {
        let (mut gain, mut ascent) = (0.0, 0.0);
        for exchange in exchanges.iter_mut() {
            ascent += exchange.relax(tangents) * (exchange.shift - exchange.earlier);
            gain += exchange.gain;
        }
        if gain < enough || sweep == most_sweeps || stop() {
            return sweep;
        }
        // Momentum that points uphill is dropped (O'Donoghue and Candès).
        if ascent > 0.0 {
            streak = 0.0;
        }
        let momentum = streak / (streak + 3.0);
        streak += 1.0;
        // The chains coast in one pass. Only an exchange that hits a bound has to correct them.
        tangents.coast(&chains, momentum);
        for exchange in exchanges.iter_mut() {
            let earlier = std::mem::replace(&mut exchange.earlier, exchange.shift);
            exchange.shift += momentum * (exchange.shift - earlier);
            exchange.step(0.0, tangents);
        }
    }
    0
}
