use gamedyn_core::sup_norm;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Equations, Kind, Manifold};

/// Finds strictly feasible points, by Levenberg and Marquardt's steps on the constraints that fail.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Interior(Equations);

impl Interior {
    /// How far inside to aim, in the variables' units. A thin set needs the later ones.
    const MARGINS: [f64; 4] = [1e-2, 1e-4, 1e-7, 1e-10];
    const TRIES: u32 = 40;

    /// The finder for `manifold`.
    pub fn new(manifold: &Manifold) -> Self {
        Self(Equations::new(manifold, &[], false))
    }

    /// `point` if it is strictly feasible, or such a point near it, or one from seeded random tries.
    /// Only one that `is_usable` will do.
    pub fn search(
        &mut self,
        point: &[f64],
        seed: u64,
        mut is_usable: impl FnMut(&[f64]) -> bool,
    ) -> Option<Vec<f64>> {
        if point.len() != self.0.manifold().dim() {
            return None;
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        (0..Self::TRIES).find_map(|attempt| {
            let mut point = if attempt == 0 {
                point.to_vec()
            } else {
                self.0.manifold().scatter(point, 0.5 * 1.3f64.powi(attempt as i32), &mut random)
            };
            (Self::MARGINS.iter().any(|&margin| self.approach(&mut point, margin))
                && is_usable(&point))
            .then_some(point)
        })
    }

    /// Moves `point` until it is strictly feasible, aiming `margin` units inside each inequality that it does
    /// not already keep. Gives whether it got there.
    pub fn approach(&mut self, point: &mut [f64], margin: f64) -> bool {
        let manifold = self.0.manifold();
        let (kinds, mut values) = (manifold.kinds().to_vec(), manifold.values(point));
        let (intervals, units) = (manifold.intervals(), manifold.units(point));
        let is_kept = Vec::from_iter(values.iter().map(|&value| value > 0.0));
        // Inside its bounds, a function has the best chance to be defined.
        for ((x, [lower, upper]), unit) in point.iter_mut().zip(intervals).zip(&units) {
            *x = if *x <= lower {
                lower + margin * unit
            } else if *x >= upper {
                upper - margin * unit
            } else {
                *x
            };
        }
        self.0.evaluate(point, &mut values);
        let (mut sizes, mut damping, mut slow_steps) = (values.clone(), 1e-9, 0);
        for step in 0..200 {
            self.0.move_to(point);
            self.0.measure(&units, &mut sizes);
            let faults = |values: &[f64]| {
                let fault = |row: usize| match kinds[row] {
                    Kind::Equality => -values[row] / sizes[row],
                    _ if values[row] > margin * sizes[row] => 0.0,
                    _ => margin - values[row] / sizes[row],
                };
                Vec::from_iter((0..kinds.len()).map(fault))
            };
            let now = faults(&values);
            let is_met = |row: usize| match kinds[row] {
                Kind::Equality => now[row].abs() <= 1e-13,
                _ => values[row] > 0.0 && (now[row] <= 0.9 * margin || (is_kept[row] && step == 0)),
            };
            if (0..kinds.len()).all(is_met) {
                // An infinite slope would excuse any fault.
                return sup_norm(point.iter().chain(&sizes).copied()).is_finite();
            }
            let size = |faults: &[f64]| faults.iter().map(|fault| fault * fault).sum::<f64>();
            loop {
                if damping > 1e6 || slow_steps > 8 || !size(&now).is_finite() {
                    return false;
                }
                let is_idle = |row: usize| now[row] == 0.0 && kinds[row] != Kind::Equality;
                let softness = Vec::from_iter((0..kinds.len()).map(|row| {
                    if is_idle(row) { f64::INFINITY } else { damping * sizes[row].powi(2) }
                }));
                self.0.factor(
                    units.iter().enumerate().map(|(at, unit)| (at, at, unit.powi(-2))),
                    true,
                    &softness,
                    |_| 1.0,
                );
                let mut moved = vec![0.0; point.len()];
                self.0.solve(
                    &mut moved,
                    &mut Vec::from_iter(now.iter().zip(&sizes).map(|(fault, size)| fault * size)),
                );
                moved.iter_mut().zip(&*point).for_each(|(change, x)| *change += x);
                self.0.evaluate(&moved, &mut values);
                let share = size(&faults(&values)) / size(&now);
                if share < 1.0 {
                    point.copy_from_slice(&moved);
                    (damping, slow_steps) =
                        ((damping / 10.0).max(1e-9), slow_steps + usize::from(share > 0.97));
                    break;
                }
                damping = (damping * 10.0).max(1e-4);
            }
        }
        false
    }
}
