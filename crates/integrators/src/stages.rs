//! One Runge–Kutta step, written once for a single solution and for lanes of them.

use gamedyn_core::Real;

use crate::method::Pace;
use crate::tableau::{Row, Tableau};

/// Up to this many coordinates, each one's sum stays in a register.
const FEW: usize = 8;

pub(crate) struct Stages<T> {
    pub tableau: &'static Tableau,
    pace: Pace,
    error_floor: f64,
    /// The stages' velocities, end to end.
    velocities: Vec<T>,
    /// The state at the last stage: after a step, its result.
    pub trial: Vec<T>,
    sums: Vec<T>,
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
        let zeros = |len| vec![T::splat(0.0); len];
        let count = 1 + tableau.rows.len() + tableau.dense_rows.len();
        Self {
            tableau,
            pace,
            error_floor,
            velocities: zeros(count * dim),
            trial: zeros(dim),
            sums: zeros(dim),
        }
    }

    /// The velocities at the start and at the end of the step.
    #[inline(always)]
    pub(crate) fn ends(&mut self) -> (&mut [T], &mut [T]) {
        let dim = self.trial.len();
        let (first, last) = self.velocities.split_at_mut(self.tableau.rows.len() * dim);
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
            + if let Pace::Fixed(step) = pace { T::splat(step) } else { T::splat(0.1) / fastest }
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
            let (known, rest) = self.velocities.split_at_mut(weights.len() * dim);
            combine(
                known,
                weights,
                trial,
                #[inline(always)]
                |index, sum| sum.times_plus(step, state[index]),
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
            Pace::Adaptive(tolerance) => tolerance,
            #[cfg(feature = "ode_solvers")]
            Pace::External(tolerance) => tolerance,
        };
        let mut error = self.estimate(self.tableau.errors[0], state);
        if let Some(rough) = self.tableau.errors.get(1) {
            let ratio = self.estimate(rough, state) / error.larger(T::splat(1e-300));
            error =
                error / (T::splat(0.01) * ratio).times_plus(ratio, T::splat(1.0)).map(f64::sqrt);
        }
        let error =
            error * step * T::splat(1.0 / tolerance) + poison(&self.ends().1[..state.len()]);
        // Square roots give the powers 1/8 and 3/16 ≈ 1/5 much faster than `powf` would.
        let eighth = error.map(|error| error.sqrt().sqrt().sqrt());
        let root = if self.tableau.order == 8 { eighth } else { eighth * eighth.map(f64::sqrt) };
        let growth = (T::splat(0.9) / root)
            .larger(T::splat(0.2))
            .map(|growth| if growth < 10.0 { growth } else { 10.0 });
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
            sums,
            #[inline(always)]
            |index, sum| {
                let size = state[index].map(f64::abs).larger(trial[index].map(f64::abs));
                sum.map(f64::abs) / (floor + size)
            },
        );
        reduce(
            sums,
            #[inline(always)]
            |a, b| a.larger(b),
        ) + poison(sums)
    }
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
        combine(&self.velocities, &weights, interpolated, |index, sum| state[index] + step * sum);
    }
}

/// Writes `finish(i, Σⱼ weightⱼ · velocityⱼ[i])` for each coordinate i.
#[inline(always)]
fn combine<T: Real>(
    velocities: &[T],
    weights: &[f64],
    results: &mut [T],
    finish: impl Fn(usize, T) -> T,
) {
    let dim = results.len();
    let mut few = [T::splat(0.0); FEW];
    if dim <= FEW {
        accumulate(velocities, weights, &mut few[..dim]);
        for index in 0..dim {
            results[index] = finish(index, few[index]);
        }
    } else {
        results.fill(T::splat(0.0));
        accumulate(velocities, weights, results);
        for (index, result) in results.iter_mut().enumerate() {
            *result = finish(index, *result);
        }
    }
}

#[inline(always)]
fn accumulate<T: Real>(velocities: &[T], weights: &[f64], sums: &mut [T]) {
    let dim = sums.len();
    for (stage, &weight) in weights.iter().enumerate() {
        if weight != 0.0 {
            for (sum, velocity) in sums.iter_mut().zip(&velocities[stage * dim..][..dim]) {
                *sum = velocity.times_plus(T::splat(weight), *sum);
            }
        }
    }
}

/// 0 if all `values` are finite, and NaN otherwise.
#[inline(always)]
fn poison<T: Real>(values: &[T]) -> T {
    reduce(
        values,
        #[inline(always)]
        |sum, value| value.times_plus(T::splat(0.0), sum),
    )
}

/// Folds `values` from 0 in several independent strands, which vector instructions can share.
#[inline(always)]
fn reduce<T: Real>(values: &[T], fold: impl Fn(T, T) -> T) -> T {
    let (chunks, rest) = values.as_chunks::<FEW>();
    let mut result = T::splat(0.0);
    if !chunks.is_empty() {
        let mut strands = [result; FEW];
        for chunk in chunks {
            for (strand, &value) in strands.iter_mut().zip(chunk) {
                *strand = fold(*strand, value);
            }
        }
        for strand in strands {
            result = fold(result, strand);
        }
    }
    for &value in rest {
        result = fold(result, value);
    }
    result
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
