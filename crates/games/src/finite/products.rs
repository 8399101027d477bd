//! Products of a matrix, stored column by column, with a vector of numbers or of lanes.

use bytemuck::Pod;
use gamedyn_core::Real;

/// A number that a matrix of payoffs can multiply.
pub(super) trait Operand: Real + Pod {}

impl<T: Real + Pod> Operand for T {}

/// The entries from which faer is faster than a plain loop, for one vector and for lanes of them.
#[cfg(feature = "faer")]
const LARGE: [usize; 2] = [400, 2500];

#[cfg(feature = "faer")]
#[inline(never)]
fn multiply_with_faer<T: Pod>(matrix: &[f64], transposed: bool, vector: &[T], product: &mut [T]) {
    use faer::linalg::matmul::matmul;
    use faer::{Accum, MatMut, MatRef, Par};
    let (rows, columns, lanes) = (product.len(), vector.len(), size_of::<T>() / size_of::<f64>());
    let matrix = match transposed {
        false => MatRef::from_column_major_slice(matrix, rows, columns),
        true => MatRef::from_row_major_slice(matrix, rows, columns),
    };
    let vector =
        MatRef::from_row_major_slice(bytemuck::cast_slice::<T, f64>(vector), columns, lanes);
    let product = MatMut::from_row_major_slice_mut(bytemuck::cast_slice_mut(product), rows, lanes);
    matmul(product, Accum::Replace, matrix, vector, 1.0, Par::Seq);
}

/// Writes Ax, or Aᵀx if `transposed`.
#[inline(always)]
pub(super) fn multiply<T: Operand>(
    matrix: &[f64],
    transposed: bool,
    vector: &[T],
    product: &mut [T],
) {
    let matrix = &matrix[..vector.len() * product.len()];
    #[cfg(feature = "faer")]
    if matrix.len() >= LARGE[usize::from(size_of::<T>() > size_of::<f64>())] {
        return multiply_with_faer(matrix, transposed, vector, product);
    }
    let (row_stride, column_stride) =
        if transposed { (vector.len(), 1) } else { (1, product.len()) };
    // Rows go in pairs, so that whoever reads two results at once finds them stored at once.
    let (pairs, last) = product.as_chunks_mut();
    let rows = |first: usize, column: usize| first * row_stride + column * column_stride;
    for (index, pair) in pairs.iter_mut().enumerate() {
        *pair = sums::<T, 2>(vector, |row, column| matrix[rows(2 * index + row, column)]);
    }
    if let [result] = last {
        [*result] = sums(vector, |_, column| matrix[rows(2 * pairs.len(), column)]);
    }
}

#[inline(always)]
fn sums<T: Real, const ROWS: usize>(
    vector: &[T],
    entry: impl Fn(usize, usize) -> f64,
) -> [T; ROWS] {
    let mut sums = [vector[0]; ROWS];
    for (row, sum) in sums.iter_mut().enumerate() {
        *sum = *sum * T::splat(entry(row, 0));
    }
    for (column, weight) in vector.iter().enumerate().skip(1) {
        for (row, sum) in sums.iter_mut().enumerate() {
            *sum = weight.times_plus(T::splat(entry(row, column)), *sum);
        }
    }
    sums
}
