use aligned_vec::{AVec, CACHELINE_ALIGN};

use crate::vectorized;

/// A matrix laid out for sums of some of its columns, such as the payoffs against a sparse strategy.
///
/// With `f32` entries a sum reads half the memory. It is still taken in double precision.
#[derive(Clone, Debug)]
pub struct Columns<T = f64> {
    rows: usize,
    /// The distance between columns, which starts each long one on a cache line.
    stride: usize,
    entries: AVec<T>,
}

impl<T: Copy + Default + Into<f64>> Columns<T> {
    /// The matrix whose entry in each row and column is `entry(row, column)`.
    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> T) -> Self {
        const TILE: usize = 16;
        let stride = if rows < 32 { rows } else { rows.next_multiple_of(64 / size_of::<T>()) };
        let mut entries =
            AVec::from_iter(CACHELINE_ALIGN, (0..stride * columns).map(|_| T::default()));
        // Tiles keep the reading local too, if this is another matrix's transpose.
        for first in (0..columns).step_by(TILE) {
            for top in (0..rows).step_by(TILE) {
                for column in first..columns.min(first + TILE) {
                    for row in top..rows.min(top + TILE) {
                        entries[column * stride + row] = entry(row, column);
                    }
                }
            }
        }
        Self { rows, stride, entries }
    }

    /// One column.
    ///
    /// # Panics
    /// Like a slice, if there is no such column.
    #[inline(always)]
    pub fn column(&self, column: usize) -> &[T] {
        &self.entries[column * self.stride..][..self.rows]
    }

    /// Adds Σ weight·column to `sum`, over the `terms`: each a column's position and its weight.
    pub fn accumulate(&self, terms: impl IntoIterator<Item = (usize, f64)>, sum: &mut [f64]) {
        let sum = &mut sum[..self.rows];
        vectorized(
            #[inline(always)]
            || {
                let (mut group, mut count) = ([(0, 0.0); 4], 0);
                for term in terms {
                    group[count % 4] = term;
                    count += usize::from(term.1 != 0.0);
                    if count == 4 {
                        self.add(group, sum);
                        count = 0;
                    }
                }
                for &term in &group[..count] {
                    self.add([term], sum);
                }
            },
        );
    }

    /// Writes the product with `vector`, and passes over its zeros.
    pub fn multiply(&self, vector: &[f64], product: &mut [f64]) {
        product.fill(0.0);
        self.accumulate(vector.iter().copied().enumerate(), product);
    }

    #[inline(always)]
    fn add<const N: usize>(&self, terms: [(usize, f64); N], sum: &mut [f64]) {
        let columns = terms.map(|(column, _)| &self.column(column)[..sum.len()]);
        for (row, sum) in sum.iter_mut().enumerate() {
            for term in 0..N {
                *sum += terms[term].1 * columns[term][row].into();
            }
        }
    }
}
