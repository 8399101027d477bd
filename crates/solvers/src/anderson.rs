//! Anderson's acceleration of a fixed-point iteration x ← g(x).

use std::collections::VecDeque;

use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};
use gamedyn_core::vector::{add_scaled, sum_by};
use gamedyn_core::vectorized;

/// Combines the last few images so that the same combination of the residuals g(x) − x is least.
pub(crate) struct Anderson {
    memory: usize,
    /// The last residual and image.
    last: Option<[Vec<f64>; 2]>,
    /// Their changes from one step to the next, newest last.
    changes: VecDeque<[Vec<f64>; 2]>,
    /// The product of each change of the residual with each earlier one, and with itself.
    products: VecDeque<VecDeque<f64>>,
}

impl Anderson {
    pub(crate) fn new(memory: usize) -> Self {
        Self { memory, last: None, changes: VecDeque::new(), products: VecDeque::new() }
    }

    pub(crate) fn forget(&mut self) {
        *self = Self::new(self.memory);
    }

    /// Notes that g(`point`) = `image`, and gives a better guess at the fixed point, if it has one.
    pub(crate) fn extrapolate(&mut self, point: &[f64], image: &[f64]) -> Option<Vec<f64>> {
        let difference = |a: &[f64], b: &[f64]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b));
        let residual = difference(image, point);
        let [old_residual, old_image] = self.last.replace([residual.clone(), image.to_vec()])?;
        if self.changes.len() == self.memory {
            self.changes.pop_front();
            self.products.pop_front();
            self.products.iter_mut().for_each(|row| _ = row.pop_front());
        }
        let change = difference(&residual, &old_residual);
        self.changes.push_back([change.clone(), difference(image, &old_image)]);
        self.products
            .push_back(self.changes.iter().map(|[other, _]| product(other, &change)).collect());

        let count = self.changes.len();
        let gram = Mat::from_fn(count, count, |row, column| {
            self.products[row.max(column)][row.min(column)]
                * if row == column { 1.0 + 1e-10 } else { 1.0 }
        });
        let overlaps = Col::from_fn(count, |index| product(&self.changes[index][0], &residual));
        let weights = gram.llt(Side::Lower).ok()?.solve(overlaps);
        let mut guess = image.to_vec();
        for ([_, change], weight) in self.changes.iter().zip(weights.iter()) {
            add_scaled(&mut guess, -weight, change);
        }
        weights.is_all_finite().then_some(guess)
    }
}

fn product(a: &[f64], b: &[f64]) -> f64 {
    vectorized(
        #[inline(always)]
        || sum_by([a, b], |[a, b]| a * b),
    )
}
