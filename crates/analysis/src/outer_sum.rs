use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use gamedyn_core::vector::add_scaled;

/// Σₜ aₜbₜᵀ, column by column. Terms wait in batches, which one matrix product adds many times faster.
#[derive(Clone, Debug)]
pub(crate) struct OuterSum {
    shape: [usize; 2],
    sum: Vec<f64>,
    waiting: [Vec<f64>; 2],
}

impl OuterSum {
    pub(crate) fn new(rows: usize, columns: usize) -> Self {
        Self { shape: [rows, columns], sum: vec![0.0; rows * columns], waiting: Default::default() }
    }

    /// Adds abᵀ, where `append` puts a at the end of one list and b at the end of the other.
    #[inline]
    pub(crate) fn add(&mut self, append: impl FnOnce(&mut Vec<f64>, &mut Vec<f64>)) {
        let [left, right] = &mut self.waiting;
        append(left, right);
        if left.len() >= 128 * self.shape[0] || left.len() + right.len() >= 1 << 18 {
            self.flush();
        }
    }

    /// The sum of all terms that are not waiting, for one that touches few entries.
    #[inline]
    pub(crate) fn entries(&mut self) -> &mut [f64] {
        &mut self.sum
    }

    /// Adds the waiting terms, and gives the sum.
    pub(crate) fn flush(&mut self) -> &[f64] {
        let ([rows, columns], [left, right]) = (self.shape, &mut self.waiting);
        match left.len() / rows {
            0 => {}
            1 => self
                .sum
                .chunks_mut(rows)
                .zip(&*right)
                .for_each(|(sum, &factor)| add_scaled(sum, factor, left)),
            terms => matmul(
                MatMut::from_column_major_slice_mut(&mut self.sum, rows, columns),
                Accum::Add,
                MatRef::from_column_major_slice(left, rows, terms),
                MatRef::from_row_major_slice(right, terms, columns),
                1.0,
                Par::Seq,
            ),
        }
        self.waiting.iter_mut().for_each(Vec::clear);
        &self.sum
    }
}
