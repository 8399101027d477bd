//! Products of a matrix, stored column by column, with a vector of numbers or of lanes.

use gamedyn_core::{Lanes, Real};

/// A number that a matrix of payoffs can multiply.
pub(super) trait Operand: Real {
    /// Writes Ax, or Aᵀx if `transposed`, and gives `true`, if a library does it faster.
    #[inline(always)]
    fn multiply_large(
        _matrix: &[f64],
        _transposed: bool,
        _vector: &[Self],
        _product: &mut [Self],
    ) -> bool {
        false
    }
}

impl Operand for Lanes {}

impl Operand for f64 {
    #[cfg(feature = "faer")]
    #[inline(always)]
    fn multiply_large(
        matrix: &[f64],
        transposed: bool,
        vector: &[f64],
        product: &mut [f64],
    ) -> bool {
        let is_large = vector.len() * product.len() >= 400;
        if is_large {
            multiply_with_faer(matrix, transposed, vector, product);
        }
        is_large
    }
}

#[cfg(feature = "faer")]
#[inline(never)]
fn multiply_with_faer(matrix: &[f64], transposed: bool, vector: &[f64], product: &mut [f64]) {
    use faer::{Accum, ColMut, ColRef, MatRef, Par};
    let matrix = match transposed {
        false => MatRef::from_column_major_slice(matrix, product.len(), vector.len()),
        true => MatRef::from_row_major_slice(matrix, product.len(), vector.len()),
    };
    let (vector, product) = (ColRef::from_slice(vector), ColMut::from_slice_mut(product));
    faer::linalg::matmul::matmul(
        product.as_mat_mut(),
        Accum::Replace,
        matrix,
        vector.as_mat(),
        1.0,
        Par::Seq,
    );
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
    if T::multiply_large(matrix, transposed, vector, product) {
        return;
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
