//! A point with its multipliers and derivatives, and the scales by which it is judged.

use gamedyn_core::{Game, sup_norm};
use gamedyn_games::NonlinearGame;
use gamedyn_geometry::manifold::{Equations, Kind};

/// It stands for an infinite slope, such as that of √x on its bound.
const STEEP: f64 = 1e100;

/// What is known at one point.
#[derive(Clone)]
pub(super) struct Point {
    pub x: Vec<f64>,
    pub multipliers: Vec<f64>,
    /// The constraints' functions.
    pub values: Vec<f64>,
    pub utilities: Vec<f64>,
    /// Φ + Cᵀz, which is 0 at a KKT point.
    pub pull: Vec<f64>,
    pub gradient: Vec<f64>,
}

pub(super) struct State<'a> {
    pub game: &'a NonlinearGame,
    pub kinds: &'a [Kind],
    pub equations: Equations,
    pub now: Point,
    /// The player of each variable, and of each constraint.
    pub owners: Vec<usize>,
    pub row_owners: Vec<usize>,
    /// The size of each variable, of each constraint's changes, and of each player's changes in utility.
    pub units: Vec<f64>,
    pub sizes: Vec<f64>,
    pub scales: Vec<f64>,
    /// The derivative of Φ, and −∇Φ − Σz∇²c from it.
    slopes: Vec<f64>,
    pub hessian: Vec<(usize, usize, f64)>,
    pub steps: usize,
    /// Whether a utility was seen to be infinite on the boundary.
    pub is_unbounded: bool,
}

impl<'a> State<'a> {
    pub(super) fn new(game: &'a NonlinearGame, x: &[f64]) -> Self {
        let owners_in = |layout: &gamedyn_core::Layout| {
            layout.ranges().enumerate().flat_map(|(player, own)| own.map(move |_| player)).collect()
        };
        let (rows, players) =
            (vec![0.0; game.constraints().dim()], vec![0.0; game.layout().players()]);
        let now = Point {
            x: x.to_vec(),
            multipliers: rows.clone(),
            values: rows.clone(),
            utilities: players.clone(),
            pull: x.to_vec(),
            gradient: x.to_vec(),
        };
        let mut state = Self {
            game,
            kinds: game.manifold().kinds(),
            equations: Equations::new(game.manifold(), &game.slopes().entries, true),
            now,
            owners: owners_in(game.layout()),
            row_owners: owners_in(game.constraints()),
            units: Vec::new(),
            sizes: rows,
            scales: players,
            slopes: vec![0.0; game.slopes().entries.len()],
            hessian: Vec::new(),
            steps: 0,
            is_unbounded: false,
        };
        state.restart();
        state
    }

    /// Evaluates everything at the point, and sets the scales by it.
    pub(super) fn restart(&mut self) {
        self.units = self.game.manifold().units(&self.now.x);
        self.refresh();
        // A gradient may vanish at the point itself, so one a tenth of a unit away counts too.
        let mut nearby = self.now.x.clone();
        for (index, [lower, upper]) in self.game.manifold().intervals().into_iter().enumerate() {
            let step = self.units[index] * (0.05 + 0.05 * (0.618 * index as f64).fract());
            nearby[index] +=
                if upper - nearby[index] >= nearby[index] - lower { step } else { -step };
        }
        let mut gradient = nearby.clone();
        self.game.evaluation().evaluate(&nearby, &mut gradient);
        for (scale, own) in self.scales.iter_mut().zip(self.game.layout().ranges()) {
            let changes = own.flat_map(|at| {
                [gradient[at], self.now.gradient[at]].map(|slope| {
                    if slope.is_finite() && slope.abs() != STEEP {
                        slope * self.units[at]
                    } else {
                        0.0
                    }
                })
            });
            *scale = Some(sup_norm(changes)).filter(|&scale| scale > 1e-200).unwrap_or(1.0);
        }
    }

    /// Evaluates the functions and their first derivatives at the point. Gives whether all are finite.
    pub(super) fn refresh(&mut self) -> bool {
        self.equations.evaluate(&self.now.x, &mut self.now.values);
        self.game.utility_function().evaluate(&self.now.x, &mut self.now.utilities);
        self.differentiate()
    }

    /// The same, where the values and the utilities are already there.
    pub(super) fn differentiate(&mut self) -> bool {
        self.game.evaluation().evaluate(&self.now.x, &mut self.now.gradient);
        self.now
            .gradient
            .iter_mut()
            .filter(|slope| slope.is_infinite())
            .for_each(|slope| *slope = STEEP.copysign(*slope));
        self.equations.move_to(&self.now.x);
        self.equations.measure(&self.units, &mut self.sizes);
        self.balance();
        self.now
            .pull
            .iter()
            .chain(&self.now.values)
            .chain(&self.now.utilities)
            .all(|value| value.is_finite())
    }

    /// Sets the pull, after a change of the multipliers.
    pub(super) fn balance(&mut self) {
        let Point { pull, gradient, multipliers, .. } = &mut self.now;
        pull.copy_from_slice(gradient);
        for (row, variable, slope) in
            self.equations.slopes().filter(|&(row, ..)| multipliers[row] != 0.0)
        {
            pull[variable] += slope * multipliers[row];
        }
    }

    /// Lets each `active` bound take up all of its variable's pull.
    pub(super) fn lean_on_bounds(&mut self, active: &[bool]) {
        for row in (0..active.len()).filter(|&row| active[row]) {
            if let Kind::Bound { variable, slope, .. } = self.kinds[row] {
                self.now.multipliers[row] -= std::mem::take(&mut self.now.pull[variable]) / slope;
            }
        }
    }

    /// Goes back to an `earlier` point.
    pub(super) fn return_to(&mut self, earlier: &Point) {
        self.now.clone_from(earlier);
        self.differentiate();
    }

    /// Sets the Hessian at the point. An infinite entry belongs to a variable on its bound, and has no effect.
    pub(super) fn curve(&mut self) {
        let derivative = self.game.slopes();
        derivative.slopes.evaluate(&self.now.x, &mut self.slopes);
        let own = derivative
            .entries
            .iter()
            .zip(&self.slopes)
            .map(|(&(row, column), slope)| (row, column, -slope));
        self.hessian.clear();
        self.hessian.extend(
            own.chain(self.equations.curvature(&self.now.multipliers))
                .filter(|entry| entry.2.is_finite()),
        );
    }

    /// A curvature of 1 in `variable`, on its player's scale.
    #[inline]
    pub(super) fn stiffness(&self, variable: usize) -> f64 {
        self.scales[self.owners[variable]] / (self.units[variable] * self.units[variable])
    }

    /// Factors the equations with the Hessian, raised by `damping`. If they are `apart`, each player ignores
    /// the others' moves, and the result says whether all players' problems are then convex.
    pub(super) fn factor(&mut self, damping: f64, softness: &[f64], apart: bool) -> bool {
        let Self { equations, hessian, owners, scales, units, .. } = self;
        let stiffness = |at: usize| scales[owners[at]] / (units[at] * units[at]);
        let entries = hessian
            .iter()
            .copied()
            .filter(|&(row, column, _)| !apart || owners[row] == owners[column]);
        let raises = (0..units.len()).map(|at| (at, at, damping * stiffness(at)));
        equations.factor(entries.chain(raises), apart || scales.len() == 1, softness, |at| {
            1e-8 * stiffness(at)
        })
    }

    /// A multiplier, in units of its player's scale for each unit of its constraint.
    #[inline]
    pub(super) fn price(&self, row: usize) -> f64 {
        self.now.multipliers[row] * self.sizes[row] / self.scales[self.row_owners[row]]
    }

    /// The largest pull, on its player's scale.
    pub(super) fn imbalance(&self) -> f64 {
        sup_norm(
            self.now
                .pull
                .iter()
                .enumerate()
                .map(|(at, pull)| pull * self.units[at] / self.scales[self.owners[at]]),
        )
    }

    /// The largest fault in the KKT conditions. A negative multiplier only counts if `with_signs`.
    pub(super) fn residual(&self, with_signs: bool) -> f64 {
        let faults = self.kinds.iter().enumerate().map(|(row, kind)| {
            let (value, price) = (self.now.values[row] / self.sizes[row], self.price(row));
            match kind {
                Kind::Equality => value,
                _ => sup_norm([
                    value.min(0.0),
                    if with_signs { price.min(0.0) } else { 0.0 },
                    (price * value).abs().min(price.abs()),
                ]),
            }
        });
        sup_norm(faults.chain([self.imbalance()]))
    }

    /// The length of a `change`, in the variables' units.
    pub(super) fn length(&self, change: &[f64]) -> f64 {
        sup_norm(
            change
                .iter()
                .zip(&self.units)
                .zip(&self.now.x)
                .map(|((change, unit), x)| change / unit.max(1e-3 * x.abs())),
        )
    }
}
