//! Small kernels on flat vectors. Long ones are fastest inside [`vectorized`](crate::vectorized).

use crate::Real;

/// The dot product. A factor of 0 cancels even an infinite one, such as an unused strategy's score.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    sum_by([&a[..len], &b[..len]], |[a, b]| if (a == 0.0) | (b == 0.0) { 0.0 } else { a * b })
}

/// The largest absolute value, or NaN if there is one.
#[inline]
pub fn sup_norm(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |most, value| {
        if value.abs() > most || value.is_nan() { value.abs() } else { most }
    })
}

/// The largest difference between coordinates of `a` and `b`.
#[inline]
pub fn sup_distance(a: &[f64], b: &[f64]) -> f64 {
    sup_norm(a.iter().zip(b).map(|(a, b)| a - b))
}

/// Σᵢ `term`(aᵢ, bᵢ, …) over `vectors` of one length, in strands that vector instructions can share.
#[inline(always)]
pub fn sum_by<const N: usize>(vectors: [&[f64]; N], term: impl Fn([f64; N]) -> f64) -> f64 {
    const STRANDS: usize = 16;
    let (len, mut total) = (vectors[0].len(), 0.0);
    let whole = len - len % STRANDS;
    if whole > 0 {
        let mut sums = [0.0; STRANDS];
        let chunks = vectors.map(|vector| vector[..whole].as_chunks::<STRANDS>().0);
        for chunk in 0..whole / STRANDS {
            let chunk = chunks.map(|chunks| &chunks[chunk]);
            for (strand, sum) in sums.iter_mut().enumerate() {
                *sum += term(chunk.map(|chunk| chunk[strand]));
            }
        }
        for width in [8, 4, 2, 1] {
            for strand in 0..width {
                sums[strand] += sums[strand + width];
            }
        }
        total = sums[0];
    }
    let rest = vectors.map(|vector| &vector[whole..len]);
    (0..len - whole).fold(total, |total, index| total + term(rest.map(|rest| rest[index])))
}

/// Adds `factor` times `vector` to `sum`.
#[inline(always)]
pub fn add_scaled(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// Multiplies `vector` by `factor`.
#[inline(always)]
pub fn scale(vector: &mut [f64], factor: f64) {
    vector.iter_mut().for_each(|value| *value *= factor);
}

/// The least and the greatest of `values`, or 0 twice if there are none.
#[inline(always)]
pub fn extremes(values: &[f64]) -> [f64; 2] {
    let first = values.first().copied().unwrap_or(0.0);
    [
        f64::reduce(first, values, |a, b| if a < b { a } else { b }),
        f64::reduce(first, values, f64::larger),
    ]
}

/// The Euclidean length of `vector` less `offset`, also where its square is out of range.
#[inline(always)]
pub fn length_from(offset: f64, vector: &[f64]) -> f64 {
    let square = sum_by([vector], |[x]| (x - offset) * (x - offset));
    if (1e-280..1e280).contains(&square) {
        return square.sqrt();
    }
    match sup_norm(vector.iter().map(|x| x - offset)) {
        size if size > 0.0 && size.is_finite() => {
            size * vector.iter().map(|x| ((x - offset) / size).powi(2)).sum::<f64>().sqrt()
        }
        size => size,
    }
}

/// The position of the first of the largest `values`.
#[inline(always)]
pub fn first_largest(values: &[f64]) -> usize {
    let top = f64::largest(values);
    let holds_top = |chunk: &[f64; 8]| chunk.iter().fold(false, |any, &value| any | (value == top));
    let start = 8 * values.as_chunks().0.iter().take_while(|chunk| !holds_top(chunk)).count();
    values[start..].iter().position(|&value| value == top).map_or(0, |offset| start + offset)
}

/// The positions of the bits that are set, lowest first.
///
/// ```
/// assert!(gamedyn_core::vector::ones(0b1010 | 1u64 << 63).eq([1, 3, 63]));
/// ```
#[inline(always)]
pub fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}
