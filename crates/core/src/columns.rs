use aligned_vec::{AVec, CACHELINE_ALIGN};

use crate::vector::ones;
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
        const BATCH: usize = 32;
        let sum = &mut sum[..self.rows];
        vectorized(
            #[inline(always)]
            || {
                let (mut batch, mut count, stride) = ([(0, 0.0); BATCH], 0, self.stride);
                for (column, weight) in terms {
                    batch[count % BATCH] = (column * stride, weight);
                    count += usize::from(weight.to_bits() << 1 != 0);
                    if count == BATCH {
                        self.add(batch.iter().copied(), sum);
                        count = 0;
                    }
                }
                self.add(batch[..count].iter().copied(), sum);
            },
        );
    }

    /// Writes the product with `vector`, and passes over its zeros.
    pub fn multiply(&self, vector: &[f64], product: &mut [f64]) {
        product.fill(0.0);
        let sum = &mut product[..self.rows];
        vectorized(
            #[inline(always)]
            || {
                for (batch, weights) in vector.chunks(64).enumerate() {
                    // Vector instructions find the weights that are not 0, as bits.
                    let mut used = 0u64;
                    for (index, &weight) in weights.iter().enumerate() {
                        used |= u64::from(weight != 0.0) << index;
                    }
                    let terms = ones(used)
                        .map(|index| ((64 * batch + index) * self.stride, weights[index]));
                    self.add(terms, sum);
                }
            },
        );
    }

    /// Adds `terms`, each where a column starts and its weight.
    #[inline(always)]
    fn add(&self, terms: impl Iterator<Item = (usize, f64)> + Clone, sum: &mut [f64]) {
        let done = self.add_blocks::<96>(terms.clone(), 0, sum);
        let done = self.add_blocks::<16>(terms.clone(), done, sum);
        let done = self.add_blocks::<4>(terms.clone(), done, sum);
        self.add_blocks::<1>(terms, done, sum);
    }

    /// Does so for whole blocks of rows from `first` on, each held in registers. Gives the first row left.
    #[inline(always)]
    fn add_blocks<const ROWS: usize>(
        &self,
        terms: impl Iterator<Item = (usize, f64)> + Clone,
        mut first: usize,
        sum: &mut [f64],
    ) -> usize {
        let entries = &self.entries[..];
        for block in sum[first..].as_chunks_mut::<ROWS>().0 {
            let mut sums = *block;
            for (start, weight) in terms.clone() {
                let column = &entries[start + first..start + first + ROWS];
                for row in 0..ROWS {
                    sums[row] += weight * column[row].into();
                }
            }
            (*block, first) = (sums, first + ROWS);
        }
        first
    }
}
