//! One Runge–Kutta step, written once for a single solution and for lanes of them.

use aligned_vec::{AVec, CACHELINE_ALIGN};
use gamedyn_core::Real;

use crate::method::Pace;
use crate::tableau::{Row, Tableau};

pub(crate) struct Stages<T> {
    pub tableau: &'static Tableau,
    pace: Pace,
    error_floor: f64,
    /// The stages' velocities, one [`stride`] apart.
    velocities: AVec<T>,
    /// The state at the last stage: after a step, its result.
    pub trial: AVec<T>,
    sums: AVec<T>,
}

/// What to make of a step.
pub(crate) struct Verdict<T> {
    /// The error over the tolerance. The step stands if it is at most 1. NaN if a velocity was.
    pub error: T,
    /// The length to try next.
    pub next_step: T,
}

impl<T: Real> Stages<T> {
    pub(crate) fn new(tableau: &'static Tableau, pace: Pace, dim: usize, error_floor: f64) -> Self {
        let zeros = |len| AVec::from_iter(CACHELINE_ALIGN, (0..len).map(|_| T::splat(0.0)));
        let count = 1 + tableau.rows.len() + tableau.dense_rows.len();
        Self {
            tableau,
            pace,
            error_floor,
            velocities: zeros(count * stride::<T>(dim)),
            trial: zeros(dim),
            sums: zeros(dim),
        }
    }

    /// The velocities at the start and at the end of the step.
    #[inline(always)]
    pub(crate) fn ends(&mut self) -> (&mut [T], &mut [T]) {
        let dim = self.trial.len();
        let (first, last) =
            self.velocities.split_at_mut(self.tableau.rows.len() * stride::<T>(dim));
        (&mut first[..dim], &mut last[..dim])
    }

    /// A first step, from the velocity at the start. It is NaN if that is not finite.
    #[inline(always)]
    pub(crate) fn first_step(&mut self) -> T {
        let (pace, velocity) = (self.pace, self.ends().0);
        let mut fastest = T::splat(1.0);
        for &v in &*velocity {
            fastest = fastest.larger(v.map(f64::abs));
        }
        poison(velocity)
            + if let Pace::Fixed(step) | Pace::Floored(step, _) = pace {
                T::splat(step)
            } else {
                T::splat(0.1) / fastest
            }
    }

    /// Computes the stages in `rows` of a step from `state`.
    #[inline(always)]
    pub(crate) fn compute(
        &mut self,
        rows: &[Row],
        (time, state): (T, &[T]),
        step: T,
        mut field: impl FnMut(T, &[T], &mut [T]),
    ) {
        let dim = state.len();
        let trial = &mut self.trial[..dim];
        for &(share, weights) in rows {
            let (known, rest) = self.velocities.split_at_mut(weights.len() * stride::<T>(dim));
            // The newest velocity comes last and alone: the rest is summed while it is computed.
            let Some((&weight, earlier)) = weights.split_last() else { continue };
            let (newest, weight) =
                (&known[earlier.len() * stride::<T>(dim)..][..dim], T::splat(weight) * step);
            combine(
                known,
                earlier,
                [state, newest],
                trial,
                #[inline(always)]
                |sum, [y, newest]| newest.times_plus(weight, sum.times_plus(step, y)),
            );
            field(T::splat(share).times_plus(step, time), trial, &mut rest[..dim]);
        }
    }

    /// Judges the `step` from `state` that was just computed.
    #[inline(always)]
    pub(crate) fn judge(&mut self, state: &[T], step: T) -> Verdict<T> {
        let tolerance = match self.pace {
            Pace::Fixed(length) => {
                return Verdict { error: poison(self.ends().1), next_step: T::splat(length) };
            }
            Pace::Adaptive(tolerance) | Pace::Floored(_, tolerance) => tolerance,
            #[cfg(feature = "ode_solvers")]
            Pace::External(tolerance) => tolerance,
        };
        let mut error = self.estimate(self.tableau.errors[0], state);
        if let Some(rough) = self.tableau.errors.get(1) {
            let ratio = self.estimate(rough, state) / error.larger(T::splat(1e-300));
            error =
                error / (T::splat(0.01) * ratio).times_plus(ratio, T::splat(1.0)).map(f64::sqrt);
        }
        let mut error =
            error * step * T::splat(1.0 / tolerance) + poison(&self.ends().1[..state.len()]);
        if let Pace::Floored(least, _) = self.pace {
            // Both ends of a step can agree across a narrow strip, so a long step must not move far either.
            let moved = self.estimate(&[1.0], state) * step * T::splat(1.0 / least);
            error = (moved * moved).larger(error);
        }
        let growth = match self.tableau.order {
            1 => error.map(|error| growth(error, |log| log >> 1)),
            8 => error.map(|error| growth(error, |log| log >> 3)),
            _ => error.map(|error| growth(error, |log| (log >> 3) + (log >> 4) + (log >> 6))),
        };
        if let Pace::Floored(least, _) = self.pace {
            // The factor leaves room for the rounding of a step's ends.
            let excused = |error: f64, step| if step < 1.5 * least { 0.0 * error } else { error };
            // Longer steps would be unstable, and hover around a rest point at the tolerance.
            let next_step =
                (step * growth).larger(T::splat(least)).map(|step| step.min(500.0 * least));
            return Verdict { error: error.zip(step, excused), next_step };
        }
        Verdict { error, next_step: step * growth }
    }

    /// The largest error per unit of time, relative to its coordinate's size.
    #[inline(always)]
    fn estimate(&mut self, weights: &[f64], state: &[T]) -> T {
        let (floor, trial, sums) =
            (T::splat(self.error_floor), &self.trial[..state.len()], &mut self.sums[..state.len()]);
        combine(
            &self.velocities,
            weights,
            [state, trial],
            sums,
            #[inline(always)]
            |sum, [from, to]| {
                sum.map(f64::abs) / (floor + from.map(f64::abs).larger(to.map(f64::abs)))
            },
        );
        T::largest(sums) + poison(sums)
    }
}

/// About 0.9·`error`^(−1/p), between ⅕ and 10, where `divide` divides by the order p.
///
/// A number's bits are its logarithm to within 6%, which is all that the choice of a step needs.
#[inline(always)]
fn growth(error: f64, divide: impl Fn(u64) -> u64) -> f64 {
    let offset = 0.89f64.to_bits() + divide(1f64.to_bits());
    f64::from_bits(offset - divide(error.abs().to_bits())).clamp(0.2, 10.0)
}

impl Stages<f64> {
    /// Writes the state at the share θ of a `step` from `state`, whose dense rows are computed.
    ///
    /// It is y + hθ(r₁ + (1 − θ)(r₂ + θ(r₃ + …))), where each r is a sum of stages. The first three
    /// make Hermite's cubic. Euler's method keeps to its straight line.
    pub(crate) fn interpolate(
        &self,
        state: &[f64],
        step: f64,
        share: f64,
        interpolated: &mut [f64],
    ) {
        let Tableau { rows, dense, order, .. } = *self.tableau;
        let mut weights = [0.0; 16];
        let mut add = |factor: f64, row: &[f64]| {
            weights.iter_mut().zip(row).for_each(|(sum, w)| *sum += factor * w)
        };
        let second = if order == 1 { 0.0 } else { share * (1.0 - share) };
        let third = second * share;
        add(share - second + 2.0 * third, rows[rows.len() - 1].1);
        add(second - third, &[1.0]);
        let mut factor = third;
        for (row, next) in dense.iter().zip([1.0 - share, share].into_iter().cycle()) {
            factor *= next;
            add(factor, row);
        }
        weights[rows.len()] -= third;
        combine(&self.velocities, &weights, [state], interpolated, |sum, [y]| y + step * sum);
    }
}

/// The distance between stages, which starts each of a long state's on a cache line.
#[inline(always)]
fn stride<T>(dim: usize) -> usize {
    if size_of::<T>() == size_of::<f64>() && dim > 4 { dim.next_multiple_of(8) } else { dim }
}

/// Writes `finish(Σⱼ weightⱼ · velocityⱼ, others)` for each coordinate.
#[inline(always)]
fn combine<T: Real, const N: usize>(
    velocities: &[T],
    weights: &[f64],
    others: [&[T]; N],
    results: &mut [T],
    finish: impl Fn(T, [T; N]) -> T,
) {
    let (dim, mut start) = (results.len(), 0);
    // Each block's sums stay in registers.
    macro_rules! blocks {
        ($($size:literal),*) => {{$(
            while dim - start >= $size {
                let mut sums = [T::splat(0.0); $size];
                for (stage, &weight) in weights.iter().enumerate().filter(|(_, w)| **w != 0.0) {
                    let block = &velocities[stage * stride::<T>(dim) + start..][..$size];
                    for index in 0..$size {
                        sums[index] = block[index].times_plus(T::splat(weight), sums[index]);
                    }
                }
                let others = others.map(|other| &other[start..][..$size]);
                for index in 0..$size {
                    sums[index] = finish(sums[index], others.map(|other| other[index]));
                }
                results[start..][..$size].copy_from_slice(&sums);
                start += $size;
            }
        )*}};
    }
    if size_of::<T>() == size_of::<f64>() { blocks!(64, 8, 4, 3, 2, 1) } else { blocks!(3, 1) }
}

/// 0 if all `values` are finite, and NaN otherwise.
#[inline(always)]
fn poison<T: Real>(values: &[T]) -> T {
    let zero = T::splat(0.0);
    T::reduce(
        zero,
        values,
        #[inline(always)]
        |a, b| b.times_plus(zero, a),
    ) * zero
}

/// The step to take from `time` towards `end`, given the `planned` one, and the time it reaches.
#[inline(always)]
pub(crate) fn plan<T: Real>(time: T, planned: T, end: f64) -> (T, T) {
    // The slack keeps rounding from leaving a sliver of a step before the end.
    let reached =
        time.zip(
            planned,
            |time, step| if end - time <= step * (1.0 + 1e-9) { end } else { time + step },
        );
    (reached - time, reached)
}
