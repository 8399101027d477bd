//! A vertex, as the rows that are tight and equally many columns that are in use.

use faer::Mat;
use faer::linalg::solvers::DenseSolveCore;
use gamedyn_core::vector::{add_scaled, sum_by};
use gamedyn_core::{sup_norm, vectorized};

use super::Constraints;

/// Only the inverse of G's square block on the tight rows and the used columns is kept, so the work of a
/// pivot grows with the size of the support, not with the number of constraints.
///
/// The used columns and the other rows' slacks are *basic*. The rest are 0 at the vertex.
pub(crate) struct Basis<'a> {
    matrix: &'a dyn Constraints,
    /// Whether this is the dual polyhedron, whose matrix is −Gᵀ.
    is_flipped: bool,
    pub tight: Vec<usize>,
    pub used: Vec<usize>,
    /// For each used column, its slope in each tight row's slack.
    inverse: Vec<Vec<f64>>,
    /// The largest residual of a solve with the inverse since that was computed afresh.
    pub drift: f64,
    terms: Vec<(usize, f64)>,
    scratch: Vec<f64>,
}

impl<'a> Basis<'a> {
    /// The basis of these rows and columns, less any that make it singular.
    pub(crate) fn new(matrix: &'a dyn Constraints, tight: Vec<usize>, used: Vec<usize>) -> Self {
        let (inverse, terms, scratch) = Default::default();
        let mut basis =
            Self { matrix, is_flipped: false, tight, used, inverse, drift: 0.0, terms, scratch };
        basis.invert();
        basis
    }

    /// The numbers of rows and of columns.
    pub(crate) fn shape(&self) -> [usize; 2] {
        let [rows, columns] = self.matrix.shape();
        if self.is_flipped { [columns, rows] } else { [rows, columns] }
    }

    /// Computes the inverse afresh.
    pub(crate) fn invert(&mut self) {
        const SINGULAR: f64 = 1e-11;
        let size = self.used.len();
        let block = Mat::from_fn(size, size, |used, tight| match self.is_flipped {
            false => self.matrix.entry(self.tight[tight], self.used[used]),
            true => -self.matrix.entry(self.used[used], self.tight[tight]),
        });
        let factors = block.partial_piv_lu();
        if (0..size).all(|index| factors.U()[(index, index)].abs() > SINGULAR) {
            let inverse = factors.inverse();
            self.inverse = (0..size).map(|used| inverse.col_as_slice(used).to_vec()).collect();
            self.drift = 0.0;
            return;
        }
        let factors = block.full_piv_lu();
        let is_firm = |&index: &usize| factors.U()[(index, index)].abs() > 1e3 * SINGULAR;
        let rank = (0..size - 1).take_while(is_firm).count();
        let keep = |all: &[usize], order: &[usize]| order[..rank].iter().map(|&i| all[i]).collect();
        self.used = keep(&self.used, factors.P().arrays().0);
        self.tight = keep(&self.tight, factors.Q().arrays().0);
        self.invert();
    }

    /// Passes to the same basis of the dual polyhedron.
    pub(crate) fn flip(&mut self) {
        self.is_flipped = !self.is_flipped;
        std::mem::swap(&mut self.tight, &mut self.used);
        let column = |index: usize| self.inverse.iter().map(|row| -row[index]).collect();
        self.inverse = (0..self.used.len()).map(column).collect();
    }

    /// Adds the `terms`' rows, or their columns, to `sum`.
    fn add_terms(&mut self, are_rows: bool, sum: &mut [f64]) {
        if self.is_flipped {
            self.terms.iter_mut().for_each(|(_, weight)| *weight = -*weight);
        }
        match are_rows != self.is_flipped {
            true => self.matrix.add_rows(&self.terms, sum),
            false => self.matrix.add_columns(&self.terms, sum),
        }
        self.terms.clear();
    }

    /// Moves the used columns in `values`, and all slacks with them, until the tight slacks are 0.
    pub(crate) fn restore(&mut self, values: &mut [f64]) {
        let (columns, slacks) = values.split_at_mut(self.shape()[1]);
        self.scratch.clear();
        self.scratch.extend(self.tight.iter().map(|&row| -slacks[row]));
        vectorized(
            #[inline(always)]
            || {
                for (slopes, &column) in self.inverse.iter().zip(&self.used) {
                    let change = sum_by([slopes, &self.scratch], |[slope, push]| slope * push);
                    columns[column] += change;
                    self.terms.push((column, change));
                }
            },
        );
        self.add_terms(false, slacks);
    }

    /// Rewrites a linear function with these `slopes` so that it does not name the used columns.
    fn eliminate(&mut self, slopes: &mut [f64]) {
        let (columns, slacks) = slopes.split_at_mut(self.shape()[1]);
        self.scratch.clear();
        self.scratch.resize(self.tight.len(), 0.0);
        vectorized(
            #[inline(always)]
            || {
                for (slopes, &column) in self.inverse.iter().zip(&self.used) {
                    if columns[column] != 0.0 {
                        add_scaled(&mut self.scratch, columns[column], slopes);
                    }
                }
            },
        );
        for (&row, &slope) in self.tight.iter().zip(&self.scratch) {
            slacks[row] += slope;
            self.terms.push((row, -slope));
        }
        self.add_terms(true, columns);
    }

    /// Sets the tight slacks in `values`, which only hold rounding, to 0. Gives the largest.
    fn clear_tight(&self, values: &mut [f64]) -> f64 {
        let slacks = &mut values[self.shape()[1]..];
        sup_norm(self.tight.iter().map(|&row| std::mem::take(&mut slacks[row])))
    }

    fn clear_used(&self, slopes: &mut [f64]) -> f64 {
        sup_norm(self.used.iter().map(|&column| std::mem::take(&mut slopes[column])))
    }

    /// The variables' values at the vertex, for the right-hand side `floors`.
    pub(crate) fn values(&mut self, floors: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.shape()[1]];
        values.extend(floors.iter().map(|floor| -floor));
        // The second pass corrects the rounding of the first.
        (0..2).for_each(|_| self.restore(&mut values));
        self.clear_tight(&mut values);
        values
    }

    /// The slopes of ⟨`costs`, x⟩ in the variables that are not basic: the dual vertex.
    pub(crate) fn reduced(&mut self, costs: &[f64]) -> Vec<f64> {
        let mut reduced = costs.to_vec();
        reduced.resize(self.shape().iter().sum(), 0.0);
        (0..2).for_each(|_| self.eliminate(&mut reduced));
        self.clear_used(&mut reduced);
        reduced
    }

    /// Writes how the basic variables change as `entering` rises by 1.
    pub(crate) fn edge(&mut self, entering: usize, changes: &mut [f64]) {
        let columns = self.shape()[1];
        changes.fill(0.0);
        if entering < columns {
            self.terms.push((entering, 1.0));
            self.add_terms(false, &mut changes[columns..]);
        } else {
            changes[entering] = -1.0;
        }
        self.restore(changes);
        self.drift = self.drift.max(self.clear_tight(changes));
    }

    /// Writes the slopes of the basic variable `leaving` in those that are not basic.
    pub(crate) fn slopes(&mut self, leaving: usize, slopes: &mut [f64]) {
        let columns = self.shape()[1];
        slopes.fill(0.0);
        if leaving < columns {
            slopes[leaving] = 1.0;
        } else {
            self.terms.push((leaving - columns, 1.0));
            self.add_terms(true, &mut slopes[..columns]);
        }
        self.eliminate(slopes);
        self.drift = self.drift.max(self.clear_used(slopes));
    }

    /// Pivots, given the [edge](Self::edge) of `entering` and the [slopes](Self::slopes) of `leaving`.
    pub(crate) fn exchange(
        &mut self,
        [entering, leaving]: [usize; 2],
        edge: &[f64],
        slopes: &[f64],
    ) {
        let (columns, pivot) = (self.shape()[1], edge[leaving]);
        let mut own = Vec::from_iter(self.tight.iter().map(|row| -slopes[columns + row] / pivot));
        vectorized(
            #[inline(always)]
            || {
                for (slopes, &column) in self.inverse.iter_mut().zip(&self.used) {
                    add_scaled(slopes, edge[column], &own);
                }
            },
        );
        if let Some(place) = self.used.iter().position(|&column| column == leaving) {
            self.used.swap_remove(place);
            self.inverse.swap_remove(place);
        } else {
            self.tight.push(leaving - columns);
            own.push(1.0 / pivot);
            for (slopes, &column) in self.inverse.iter_mut().zip(&self.used) {
                slopes.push(edge[column] / pivot);
            }
        }
        if let Some(place) = self.tight.iter().position(|row| columns + row == entering) {
            self.tight.swap_remove(place);
            self.inverse.iter_mut().for_each(|slopes| _ = slopes.swap_remove(place));
        } else {
            self.used.push(entering);
            self.inverse.push(own);
        }
    }
}
