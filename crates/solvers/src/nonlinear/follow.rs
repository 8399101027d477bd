//! Implicit steps of the generalised replicator, which grow until they are Newton's.
//!
//! A step of length 1/δ solves the flow's equations with δE plus the Lagrangian's Hessian in place of E. A
//! barrier −μ Σ ln g, which vanishes, keeps a long step from sticking to a face. Each step is bent back onto
//! the manifold, so payoffs are only asked at feasible points.

use gamedyn_core::vector::add_scaled;
use gamedyn_core::{dot, sup_norm};
use gamedyn_geometry::manifold::Kind;

use super::finish::finish;
use super::state::{Point, State};
use crate::stopping::Referee;

/// A barrier alone would push a variable that nothing opposes to infinity. This share of it pulls back.
const TETHER: f64 = 1e-4;
const LEAST_BARRIER: f64 = 1e-22;
const MOST_STEPS: usize = 400;

pub(super) enum Ending {
    /// At a KKT point, to rounding, with these constraints active.
    Settled(Vec<bool>),
    /// A variable or a utility has grown beyond all bounds.
    Diverged,
    /// Somewhere else, strictly inside.
    Unsettled,
}

struct Walk<'s, 'a> {
    state: &'s mut State<'a>,
    barrier: f64,
    damping: f64,
    /// The last damping that made the players' problems convex.
    last_cure: f64,
    /// The tether's slope in each constraint.
    tethers: Vec<f64>,
    softness: Vec<f64>,
    change: Vec<f64>,
    /// The changes of the multipliers and, to first order, of the constraints.
    repricing: Vec<f64>,
    rises: Vec<f64>,
    before: Point,
    scratch: (Vec<f64>, Vec<f64>),
}

/// Walks from the state's point, which is strictly feasible, with a first `barrier` and a `least_damping` on
/// the players' scales. More damping keeps closer to the flow.
pub(super) fn follow(
    state: &mut State,
    barrier: f64,
    least_damping: f64,
    referee: &Referee,
) -> Ending {
    let (variables, rows) = (vec![0.0; state.units.len()], vec![0.0; state.kinds.len()]);
    let tether = |row: usize| {
        if state.kinds[row] == Kind::Equality {
            0.0
        } else {
            TETHER / state.now.values[row].max(state.sizes[row])
        }
    };
    let mut walk = Walk {
        barrier: if state.kinds.iter().all(|kind| *kind == Kind::Equality) {
            barrier.min(1e-3)
        } else {
            barrier
        },
        damping: 0.0,
        last_cure: 0.0,
        tethers: (0..rows.len()).map(tether).collect(),
        softness: rows.clone(),
        change: variables.clone(),
        repricing: rows.clone(),
        rises: rows.clone(),
        before: state.now.clone(),
        scratch: (variables, rows),
        state,
    };
    walk.guess_multipliers();
    let (first_utility, mut failures) = (sup_norm(walk.state.now.utilities.iter().copied()), 0);
    for _ in 0..MOST_STEPS {
        if walk.error() <= 10.0 * walk.barrier || failures > 2 {
            if let Some(active) =
                (walk.barrier <= 1e-3).then(|| finish(walk.state, referee)).flatten()
            {
                return Ending::Settled(active);
            }
            if walk.barrier <= LEAST_BARRIER {
                break;
            }
            (walk.barrier, failures) =
                ((0.1 * walk.barrier).min(walk.barrier.powf(1.5)).max(LEAST_BARRIER), 0);
        }
        walk.damping = walk.damping.max(least_damping * walk.error().min(1.0).sqrt());
        failures = if walk.step() { 0 } else { failures + 1 };
        let State { now, scales, .. } = &walk.state;
        let is_vast =
            |(utility, scale): (&f64, &f64)| utility.abs() > 1e40 * (scale + first_utility);
        if walk.state.is_unbounded
            || sup_norm(now.x.iter().copied()) > 1e25
            || now.utilities.iter().zip(scales).any(is_vast)
        {
            return Ending::Diverged;
        } else if referee.is_out_of_time() {
            break;
        }
    }
    Ending::Unsettled
}

impl Walk<'_, '_> {
    /// μ for an inequality, in its player's units, and 0 for an equality.
    #[inline]
    fn weight(&self, row: usize) -> f64 {
        let State { kinds, scales, row_owners, .. } = &self.state;
        if kinds[row] == Kind::Equality { 0.0 } else { self.barrier * scales[row_owners[row]] }
    }

    /// Starts from the flow's own multipliers, kept near those of the barrier.
    fn guess_multipliers(&mut self) {
        self.state.hessian.clear();
        for (row, kind) in self.state.kinds.iter().enumerate() {
            let (value, scale) =
                (self.state.now.values[row], self.state.scales[self.state.row_owners[row]]);
            self.softness[row] = if *kind == Kind::Equality {
                0.0
            } else {
                value * value.max(self.state.sizes[row]) / scale
            };
        }
        self.state.factor(1.0, &self.softness, true);
        self.change.copy_from_slice(&self.state.now.gradient);
        self.state.equations.solve(&mut self.change, &mut self.repricing);
        for (row, kind) in self.state.kinds.iter().enumerate() {
            let least = if *kind == Kind::Equality {
                f64::MIN
            } else {
                self.weight(row) / self.state.now.values[row]
            };
            self.state.now.multipliers[row] = self.repricing[row].max(least);
        }
        self.state.balance();
    }

    /// How far the point is from rest under the barrier.
    fn error(&self) -> f64 {
        let Point { values, multipliers, .. } = &self.state.now;
        let inequalities = (0..values.len()).filter(|&row| self.weight(row) > 0.0);
        let faults = inequalities
            .map(|row| self.barrier * (values[row] * multipliers[row] / self.weight(row) - 1.0));
        sup_norm(faults.chain([(self.state.imbalance() - 1e-15).max(0.0)]))
    }

    /// Finds the direction, with at least the damping that makes each player's problem convex.
    fn aim(&mut self) -> f64 {
        self.state.curve();
        for row in 0..self.softness.len() {
            let (weight, value, price) =
                (self.weight(row), self.state.now.values[row], self.state.now.multipliers[row]);
            (self.softness[row], self.repricing[row]) =
                if weight > 0.0 { (value / price, weight / price - value) } else { (0.0, -value) };
        }
        let mut damping = self.damping;
        while !self.state.factor(damping, &self.softness, true) && damping < 1e30 {
            damping = if damping < self.last_cure / 4.0 {
                self.last_cure / 4.0
            } else {
                (4.0 * damping).max(1e-5)
            };
        }
        if damping > self.damping {
            // Just enough would leave the equations nearly singular.
            (self.last_cure, damping) = (damping, 2.0 * damping);
            self.state.factor(damping, &self.softness, true);
        }
        if self.state.scales.len() > 1 {
            self.state.factor(damping, &self.softness, false);
        }
        self.change.copy_from_slice(&self.state.now.pull);
        for (row, variable, slope) in self.state.equations.slopes() {
            self.change[variable] -= slope * self.weight(row) * self.tethers[row];
        }
        self.state.equations.solve(&mut self.change, &mut self.repricing);
        self.rises.fill(0.0);
        self.state
            .equations
            .slopes()
            .for_each(|(row, variable, slope)| self.rises[row] += slope * self.change[variable]);
        damping
    }

    /// The longest step, up to 1, that leaves some of each inequality's `amounts`.
    fn reach(&self, amounts: &[f64], changes: &[f64]) -> f64 {
        let falling =
            (0..amounts.len()).filter(|&row| self.weight(row) > 0.0 && changes[row] < 0.0);
        falling
            .map(|row| (1.0 - self.barrier.clamp(1e-6, 1e-2)) * amounts[row] / -changes[row])
            .fold(1.0, f64::min)
    }

    /// Takes one step, and gives whether it could.
    fn step(&mut self) -> bool {
        self.state.steps += 1;
        let damping = self.aim();
        self.before.clone_from(&self.state.now);
        let dual = self.reach(&self.before.multipliers, &self.repricing);
        let primal =
            self.reach(&self.before.values, &self.rises).min(1e3 / self.state.length(&self.change));
        let is_game = self.state.scales.len() > 1;
        let longest = if is_game { primal.min(dual) } else { primal };
        let (level, slope) =
            if is_game { (self.unrest(0.0), 0.0) } else { (self.cost(), self.cost_slope()) };
        let mut length = longest;
        for _ in 0..12 {
            if self.retract(length) {
                self.state
                    .game
                    .utility_function()
                    .evaluate(&self.state.now.x, &mut self.state.now.utilities);
                let rounding = 1e-14 * (level.abs() + self.before.utilities[0].abs());
                if is_game || self.cost() <= level + 1e-4 * length * slope + rounding {
                    self.reprice(length, if is_game { length } else { dual });
                    if self.state.differentiate()
                        && (!is_game || self.unrest(damping) <= (1.0 - 0.1 * length) * level)
                    {
                        self.damping = if length < 0.2 * longest {
                            (4.0 * damping).max(1e-4)
                        } else if self.damping > 1e-9 {
                            self.damping / 5.0
                        } else {
                            0.0
                        };
                        return self.state.length(&self.change) * length > 1e-15;
                    }
                    self.state.return_to(&self.before);
                }
            }
            length *= 0.4;
        }
        self.state.return_to(&self.before);
        self.damping = (100.0 * damping).max(1e-2);
        false
    }

    fn reprice(&mut self, length: f64, dual_length: f64) {
        for row in 0..self.repricing.len() {
            let (weight, before) = (self.weight(row), self.before.multipliers[row]);
            let centered = weight / self.state.now.values[row];
            self.state.now.multipliers[row] = match weight > 0.0 {
                true => (before + dual_length * self.repricing[row])
                    .max(1e-8 * centered)
                    .min(1e10 * centered),
                false => before + length * self.repricing[row],
            };
        }
    }

    /// Moves by `length`, and corrects across the direction until the constraints are as it promised.
    fn retract(&mut self, length: f64) -> bool {
        let State { now, equations, sizes, kinds, .. } = &mut *self.state;
        now.x.copy_from_slice(&self.before.x);
        add_scaled(&mut now.x, length, &self.change);
        let (mut last, tolerance) = (f64::INFINITY, (1e-3 * self.barrier).clamp(1e-13, 1e-7));
        for _ in 0..30 {
            equations.evaluate(&now.x, &mut now.values);
            let (correction, misses) = &mut self.scratch;
            let faults = misses.iter_mut().enumerate().map(|(row, miss)| {
                let promised = self.before.values[row] + length * self.rises[row];
                *miss = if matches!(kinds[row], Kind::Bound { .. }) {
                    0.0
                } else {
                    promised - now.values[row]
                };
                match kinds[row] {
                    Kind::Equality => *miss / (tolerance * sizes[row] + 1e-3 * promised.abs()),
                    _ if now.values[row] >= 0.7 * promised && promised > 0.0 => 0.0,
                    _ => 1.0 + (1.0 - now.values[row] / promised).abs(),
                }
            });
            let fault = sup_norm(faults);
            if fault <= 1.0 {
                return true;
            } else if fault > 0.85 * last || fault.is_nan() {
                return false;
            }
            correction.fill(0.0);
            equations.solve(correction, misses);
            add_scaled(&mut now.x, 1.0, correction);
            last = fault;
        }
        false
    }

    /// One player's cost with the barrier. The equalities' term cancels the effect of what is left of them.
    fn cost(&self) -> f64 {
        let terms =
            self.state.now.values.iter().enumerate().map(|(row, &value)| match self.weight(row) {
                0.0 => (self.before.multipliers[row] + self.repricing[row]) * value,
                weight => {
                    weight * ((value / self.before.values[row]).ln() - self.tethers[row] * value)
                }
            });
        -self.state.now.utilities[0] - terms.sum::<f64>()
    }

    fn cost_slope(&self) -> f64 {
        let terms = self.rises.iter().enumerate().map(|(row, rise)| match self.weight(row) {
            0.0 => (self.before.multipliers[row] + self.repricing[row]) * rise,
            weight => weight * (1.0 / self.before.values[row] - self.tethers[row]) * rise,
        });
        (-dot(&self.before.gradient, &self.change) - terms.sum::<f64>()).min(0.0)
    }

    /// In a game, the size of the residual of the implicit step with this `damping`.
    fn unrest(&mut self, damping: f64) -> f64 {
        let mut pull = self.state.now.pull.clone();
        self.state.equations.slopes().for_each(|(row, variable, slope)| {
            pull[variable] -= slope * self.weight(row) * self.tethers[row]
        });
        let State { now, units, scales, owners, .. } = &*self.state;
        let forces = pull.iter().enumerate().map(|(at, pull)| {
            (pull - damping * self.state.stiffness(at) * (now.x[at] - self.before.x[at]))
                * units[at]
                / scales[owners[at]]
        });
        let inequalities = (0..now.values.len()).filter(|&row| self.weight(row) > 0.0);
        let products = inequalities.map(|row| {
            self.barrier * (now.values[row] * now.multipliers[row] / self.weight(row) - 1.0)
        });
        forces.chain(products).map(|fault| fault * fault).sum::<f64>().sqrt()
    }
}
