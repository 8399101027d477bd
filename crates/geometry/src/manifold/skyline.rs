//! A square matrix that keeps each row and column from its first entry to the diagonal.
//!
//! Elimination fills nothing outside of that, so diagonal, banded and bordered matrices cost what they should.

use gamedyn_core::vector::sum_by;
use gamedyn_core::vectorized;

#[derive(Clone, Debug)]
pub(super) struct Skyline {
    /// The first column of each row, which is also the first row of that column.
    firsts: Vec<usize>,
    /// Where each row starts in `lower`, and each column in `upper`.
    starts: Vec<usize>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// The diagonal and, once it is factored, the inverses of the pivots.
    diagonal: Vec<f64>,
}

impl Skyline {
    pub(super) fn new(firsts: Vec<usize>) -> Self {
        let mut starts = vec![0];
        firsts.iter().enumerate().for_each(|(row, first)| starts.push(starts[row] + row - first));
        let zeros = vec![0.0; starts[firsts.len()]];
        Self {
            diagonal: vec![0.0; firsts.len()],
            firsts,
            starts,
            lower: zeros.clone(),
            upper: zeros,
        }
    }

    pub(super) fn clear(&mut self) {
        [&mut self.lower, &mut self.upper, &mut self.diagonal]
            .into_iter()
            .for_each(|part| part.fill(0.0));
    }

    #[inline]
    pub(super) fn add(&mut self, row: usize, column: usize, value: f64) {
        match row.cmp(&column) {
            std::cmp::Ordering::Equal => self.diagonal[row] += value,
            std::cmp::Ordering::Greater => {
                self.lower[self.starts[row] + column - self.firsts[row]] += value
            }
            std::cmp::Ordering::Less => {
                self.upper[self.starts[column] + row - self.firsts[column]] += value
            }
        }
    }

    /// Becomes LU, without exchanges. `invert(row, pivot, size)` gives the inverse to use for a pivot that
    /// was summed from terms of that size. If the matrix `is_symmetric`, its lower half is not read.
    pub(super) fn factor(
        &mut self,
        is_symmetric: bool,
        mut invert: impl FnMut(usize, f64, f64) -> f64,
    ) {
        let Self { firsts, starts, lower, upper, diagonal } = self;
        vectorized(
            #[inline(always)]
            || {
                for (i, &first) in firsts.iter().enumerate() {
                    let (rows, row) = lower[..starts[i + 1]].split_at_mut(starts[i]);
                    let (columns, column) = upper[..starts[i + 1]].split_at_mut(starts[i]);
                    for j in first..i {
                        let shared = first.max(firsts[j]);
                        let (own, other) = (
                            shared - first..j - first,
                            starts[j] + shared - firsts[j]..starts[j + 1],
                        );
                        column[j - first] -= dot(&rows[other.clone()], &column[own.clone()]);
                        let entry = if is_symmetric {
                            column[j - first]
                        } else {
                            row[j - first] - dot(&row[own], &columns[other])
                        };
                        row[j - first] = entry * diagonal[j];
                    }
                    let size = diagonal[i].abs() + sum_by([row, column], |[a, b]| (a * b).abs());
                    diagonal[i] = invert(i, diagonal[i] - dot(row, column), size);
                }
            },
        );
    }

    /// Replaces `values` by the solution of the factored equations.
    pub(super) fn solve(&self, values: &mut [f64]) {
        let own = |i: usize| self.starts[i]..self.starts[i + 1];
        for (i, &first) in self.firsts.iter().enumerate() {
            values[i] -= dot(&self.lower[own(i)], &values[first..i]);
        }
        for (i, &first) in self.firsts.iter().enumerate().rev() {
            values[i] *= self.diagonal[i];
            let solved = values[i];
            gamedyn_core::vector::add_scaled(&mut values[first..i], -solved, &self.upper[own(i)]);
        }
    }
}

#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_by([a, b], |[a, b]| a * b)
}
