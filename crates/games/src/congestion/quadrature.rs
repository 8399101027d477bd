//! Adaptive Simpson quadrature, for latencies that come without an integral.

/// Bounds the work on a function that is rough everywhere.
const MOST_HALVINGS: u32 = 1 << 14;
const TOLERANCE: f64 = 1e-13;

/// The integral of a non-negative, non-decreasing `function` from 0 to `end`.
pub(super) fn integrate(function: &dyn Fn(f64) -> f64, end: f64) -> f64 {
    let simpson =
        |width: f64, [left, middle, right]: [f64; 3]| width * (left + 4.0 * middle + right) / 6.0;
    let values = [0.0, end / 2.0, end].map(function);
    let tolerance = TOLERANCE * simpson(end, values);
    let mut pending = vec![(0.0, end, values)];
    let (mut total, mut halvings) = (0.0, 0);
    while let Some((start, width, [left, middle, right])) = pending.pop() {
        let half = width / 2.0;
        let lower = [left, function(start + half / 2.0), middle];
        let upper = [middle, function(start + 1.5 * half), right];
        let fine = simpson(half, lower) + simpson(half, upper);
        let correction = (fine - simpson(width, [left, middle, right])) / 15.0;
        // A few points can agree by chance, so no wide interval is trusted.
        if (correction.abs() > tolerance || width > end / 8.0) && halvings < MOST_HALVINGS {
            halvings += 1;
            pending.extend([(start, half, lower), (start + half, half, upper)]);
        } else {
            total += fine + correction;
        }
    }
    total
}
