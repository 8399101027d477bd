/// The dot product. A factor of 0 cancels even an infinite one, such as an unused strategy's score.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (&a, &b)| if a == 0.0 || b == 0.0 { sum } else { sum + a * b })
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
pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    sup_norm(a.iter().zip(b).map(|(a, b)| a - b))
}
