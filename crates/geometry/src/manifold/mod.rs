//! Manifolds with boundary, {f(x) = 0, g(x) ≥ 0}, and the linear equations that moving on them takes.
//!
//! ```
//! use gamedyn_geometry::Manifold;
//!
//! let cap = Manifold::new(3)
//!     .equalities(|x| vec![x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1.0])
//!     .inequalities(|x| vec![x[2] - 0.5]);
//! let point = cap.interior_near(&[0.0; 3], 0).unwrap();
//! assert!(point[2] > 0.5 && cap.values(&point)[0].abs() < 1e-12);
//! ```

mod equations;
mod interior;
mod skyline;

use std::ops::Range;
use std::sync::Arc;

pub use equations::Equations;
use gamedyn_formula::{Derivative, Expr, Formulas, Function};
pub use interior::Interior;
use rand::RngExt;

/// The points at which some smooth functions are 0, and others are not negative.
///
/// The constraints keep the order in which they were given. Multipliers have that order too.
#[derive(Clone, Debug)]
pub struct Manifold {
    dim: usize,
    kinds: Vec<Kind>,
    pieces: Vec<Piece>,
    /// The constraint and the variable of each slope, in rising order.
    entries: Vec<(usize, usize)>,
    /// For each second derivative, the slope that it is of, and the variable that it is by.
    bends: Vec<(usize, usize)>,
}

/// What a constraint asks of its function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// f(x) = 0.
    Equality,
    /// g(x) ≥ 0.
    Inequality,
    /// An inequality that has the form `slope`·(x − `edge`) ≥ 0 in one variable. It costs next to nothing.
    Bound {
        /// The variable.
        variable: usize,
        /// Positive for a lower bound, and negative for an upper one.
        slope: f64,
        /// The variable's value on the bound.
        edge: f64,
    },
}

/// Constraints that were given together: their values, slopes and second derivatives.
#[derive(Clone, Debug)]
struct Piece {
    variables: Range<usize>,
    /// Where its constraints and its slopes begin, among all.
    first_row: usize,
    first_slope: usize,
    orders: Arc<[Function; 3]>,
}

impl Manifold {
    /// All of ℝⁿ, for n = `dim`.
    pub fn new(dim: usize) -> Self {
        Self { dim, kinds: Vec::new(), pieces: Vec::new(), entries: Vec::new(), bends: Vec::new() }
    }

    /// Adds f(x) = 0 for each of the `functions`. The closure is called once, and derivatives are exact.
    pub fn equalities(self, functions: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>) -> Self {
        self.constraints(|x| functions(x).into_iter().map(|function| (function, true)).collect())
    }

    /// Adds g(x) ≥ 0 for each of the `functions`, likewise.
    pub fn inequalities(
        self,
        functions: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Self {
        self.constraints(|x| functions(x).into_iter().map(|function| (function, false)).collect())
    }

    /// Adds the finite ones of each variable's `[lower, upper]` bounds: all lower ones, then all upper ones.
    pub fn bounds(self, intervals: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let intervals = Vec::from_iter(intervals.into_iter().take(self.dim));
        self.inequalities(|x| {
            let lower = x.iter().zip(&intervals).filter(|(_, ends)| ends[0] != f64::NEG_INFINITY);
            let upper = x.iter().zip(&intervals).filter(|(_, ends)| ends[1] != f64::INFINITY);
            lower.map(|(&x, ends)| x - ends[0]).chain(upper.map(|(&x, ends)| ends[1] - x)).collect()
        })
    }

    /// Adds `functions` of both kinds, each with whether it is an equality.
    pub fn constraints(
        self,
        functions: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<(Expr<'g>, bool)>,
    ) -> Self {
        let mut are_equalities = Vec::new();
        let values = Function::from(Formulas::trace(self.dim, |x| {
            let expressions;
            (expressions, are_equalities) = functions(x).into_iter().unzip();
            expressions
        }));
        let derivative = values.derivative();
        self.with_piece(&are_equalities, values, derivative)
    }

    /// Adds f(x) = 0 for a `function` of plain numbers that gives its value and writes its gradient.
    pub fn equality_with_gradient(
        self,
        function: impl Fn(&[f64], &mut [f64]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.supplied(true, Arc::new(function))
    }

    /// Adds g(x) ≥ 0 for such a `function`.
    pub fn inequality_with_gradient(
        self,
        function: impl Fn(&[f64], &mut [f64]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.supplied(false, Arc::new(function))
    }

    fn supplied(
        self,
        is_equality: bool,
        function: Arc<impl Fn(&[f64], &mut [f64]) -> f64 + Send + Sync + 'static>,
    ) -> Self {
        let (dim, again) = (self.dim, Arc::clone(&function));
        let values = Function::plain(dim, 1, move |x, value| {
            value[0] = gamedyn_core::with_scratch(dim, |unused| again(x, unused))
        });
        let slopes = Derivative::dense(dim, 1, move |x, gradient| {
            gradient.fill(0.0);
            function(x, gradient);
        });
        self.with_piece(&[is_equality], values, slopes)
    }

    fn with_piece(mut self, are_equalities: &[bool], values: Function, first: Derivative) -> Self {
        let (second, origin) = (first.slopes.derivative(), vec![0.0; self.dim]);
        let (mut constants, mut slopes) =
            (vec![0.0; values.outputs()], vec![0.0; first.entries.len()]);
        let mut is_bent = vec![false; slopes.len()];
        second.entries.iter().for_each(|&(slope, _)| is_bent[slope] = true);
        if is_bent.contains(&false) && !first.slopes.has_jumps() {
            values.evaluate(&origin, &mut constants);
            first.slopes.evaluate(&origin, &mut slopes);
        }
        let mut own = Self::new(self.dim);
        for (row, &is_equality) in are_equalities.iter().enumerate() {
            let [start, end] =
                [row, row + 1].map(|row| first.entries.partition_point(|entry| entry.0 < row));
            own.kinds.push(match slopes[start..end] {
                _ if is_equality => Kind::Equality,
                [slope]
                    if !is_bent[start]
                        && (constants[row] / slope).is_finite()
                        && slope.is_normal() =>
                {
                    Kind::Bound {
                        variable: first.entries[start].1,
                        slope,
                        edge: 0.0 - constants[row] / slope,
                    }
                }
                _ => Kind::Inequality,
            });
        }
        own.pieces.push(Piece {
            variables: 0..self.dim,
            first_row: 0,
            first_slope: 0,
            orders: Arc::new([values, first.slopes, second.slopes]),
        });
        (own.entries, own.bends) = (first.entries, second.entries);
        self.append(&own, 0);
        // Bounds that meet fix their variable, and would leave no interior.
        let intervals = self.intervals();
        for kind in &mut self.kinds {
            if matches!(*kind, Kind::Bound { variable, edge, .. } if intervals[variable] == [edge; 2])
            {
                *kind = Kind::Equality;
            }
        }
        self
    }

    /// Adds the constraints of `other`, whose variables start at `offset`.
    fn append(&mut self, other: &Self, offset: usize) {
        let (rows, slopes) = (self.kinds.len(), self.entries.len());
        self.entries
            .extend(other.entries.iter().map(|&(row, variable)| (rows + row, offset + variable)));
        self.bends.extend(
            other.bends.iter().map(|&(slope, variable)| (slopes + slope, offset + variable)),
        );
        self.kinds.extend(other.kinds.iter().map(|&kind| match kind {
            Kind::Bound { variable, slope, edge } => {
                Kind::Bound { variable: offset + variable, slope, edge }
            }
            kind => kind,
        }));
        self.pieces.extend(other.pieces.iter().map(
            |Piece { variables, first_row, first_slope, orders }| Piece {
                first_row: rows + first_row,
                first_slope: slopes + first_slope,
                variables: offset + variables.start..offset + variables.end,
                orders: Arc::clone(orders),
            },
        ));
    }

    /// The product of `factors`: a point of each, end to end.
    pub fn product(factors: &[Self]) -> Self {
        let mut product = Self::new(0);
        for factor in factors {
            product.append(factor, product.dim);
            product.dim += factor.dim;
        }
        product
    }

    /// The number of variables.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// The kind of each constraint.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// Each constraint's function at `point`. All are NaN if the point has the wrong length.
    pub fn values(&self, point: &[f64]) -> Vec<f64> {
        let mut values = vec![f64::NAN; self.kinds.len()];
        if point.len() == self.dim {
            self.evaluate(0, point, &mut values);
        }
        values
    }

    /// Whether a `factor`'s `point` keeps that factor's inequalities strictly, and its equalities to within
    /// `tolerance` of their slopes. The factor of a [product](Self::product) is given by its variables.
    pub fn is_inside(&self, factor: Range<usize>, point: &[f64], tolerance: f64) -> bool {
        if factor.len() != point.len() {
            return false;
        }
        let first = self.pieces.partition_point(|piece| piece.variables.end <= factor.start);
        self.pieces[first..].iter().take_while(|piece| piece.variables.start < factor.end).all(
            |piece| {
                let Piece { variables, first_row, first_slope, orders } = piece;
                let Some(own) = point
                    .get(variables.start.wrapping_sub(factor.start)..variables.end - factor.start)
                else {
                    return false;
                };
                let [values, slopes] = [0, 1].map(|order| {
                    let mut outputs = vec![0.0; orders[order].outputs()];
                    orders[order].evaluate(own, &mut outputs);
                    outputs
                });
                let mut sizes = vec![0.0f64; values.len()];
                for (&(row, variable), slope) in self.entries[*first_slope..].iter().zip(slopes) {
                    let change = slope.abs() * own[variable - variables.start].abs().max(1.0);
                    sizes[row - first_row] = sizes[row - first_row].max(change);
                }
                self.kinds[*first_row..].iter().zip(values).zip(sizes).all(
                    |((kind, value), size)| match kind {
                        Kind::Equality => value.abs() <= tolerance * size,
                        _ => value > 0.0,
                    },
                )
            },
        )
    }

    /// Writes the derivatives of this `order`: the values, the slopes, or the second derivatives.
    fn evaluate(&self, order: usize, point: &[f64], mut outputs: &mut [f64]) {
        for Piece { variables, orders, .. } in &self.pieces {
            let own;
            (own, outputs) = outputs.split_at_mut(orders[order].outputs());
            orders[order].evaluate(&point[variables.clone()], own);
        }
    }

    /// Each variable's tightest `[lower, upper]` bounds.
    pub fn intervals(&self) -> Vec<[f64; 2]> {
        let mut intervals = vec![[f64::NEG_INFINITY, f64::INFINITY]; self.dim];
        for kind in &self.kinds {
            if let &Kind::Bound { variable, slope, edge } = kind {
                let [lower, upper] = &mut intervals[variable];
                if slope > 0.0 { *lower = lower.max(edge) } else { *upper = upper.min(edge) }
            }
        }
        intervals
    }

    /// The length by which to judge each variable's moves from `point`: its size, but at least 1 if its
    /// bounds leave room for that.
    pub fn units(&self, point: &[f64]) -> Vec<f64> {
        let unit =
            |([lower, upper], x): ([f64; 2], &f64)| x.abs().max(1.0).min(upper - lower).max(1e-150);
        self.intervals().into_iter().zip(point).map(unit).collect()
    }

    /// A random point: uniform within finite bounds, and otherwise within `reach` units of `center`.
    pub fn scatter(&self, center: &[f64], reach: f64, random: &mut impl rand::Rng) -> Vec<f64> {
        let intervals = self.intervals().into_iter().zip(self.units(center)).zip(center);
        let draw = |(([lower, upper], unit), &x): (([f64; 2], f64), &f64)| {
            let (x, reach) = (
                x.max(lower).min(upper),
                if (upper - lower).is_finite() { f64::INFINITY } else { reach * unit },
            );
            let (lower, upper) = (lower.max(x - reach), upper.min(x + reach));
            lower + random.random::<f64>() * (upper - lower)
        };
        intervals.map(draw).collect()
    }

    /// A strictly feasible point: `point` if it is one, or one near it, or one from seeded random tries.
    pub fn interior_near(&self, point: &[f64], seed: u64) -> Option<Vec<f64>> {
        Interior::new(self).search(point, seed, |_| true)
    }
}
