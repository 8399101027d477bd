//! Finds a point inside a face at which no move within the face pays.

use faer::{Col, Mat};
use gamedyn_core::vector::add_scaled;
use gamedyn_core::{Game, sup_norm};

use crate::face::{Face, restrict};

const MOST_STEPS: usize = 60;
/// A singular value this small, among rows scaled to 1, is 0.
const RANK_TOLERANCE: f64 = 1e-9;

/// A game, with its Jacobian at the last point that needed one.
#[derive(Clone)]
pub(crate) struct Probe<G> {
    pub game: G,
    pub is_affine: bool,
    pub payoffs: Vec<f64>,
    jacobian: Vec<f64>,
}

impl<G: Game> Probe<G> {
    pub(crate) fn new(game: G) -> Self {
        Self {
            is_affine: game.shape().is_affine,
            payoffs: vec![0.0; game.layout().dim()],
            jacobian: Vec::new(),
            game,
        }
    }

    pub(crate) fn evaluate(&mut self, point: &[f64]) {
        self.game.incentives(0.0, point, &mut self.payoffs);
    }

    pub(crate) fn jacobian(&mut self, point: &[f64]) -> &[f64] {
        if self.jacobian.is_empty() || !self.is_affine {
            self.jacobian.resize(point.len() * point.len(), 0.0);
            self.game.jacobian(point, &mut self.jacobian);
        }
        &self.jacobian
    }

    /// Newton's method from `point`. Gives the rest point, and the rank that its equations lack.
    ///
    /// Where they lack rank, a step takes the solution that eats least into the slacks, so the
    /// search finds a continuum's inside rather than running into the edge of the face.
    pub(crate) fn settle(&mut self, face: &Face, mut point: Vec<f64>) -> Option<(Vec<f64>, usize)> {
        if face.directions.is_empty() {
            return Some((point, 0));
        }
        let mut system = None;
        for steps_left in (0..MOST_STEPS).rev() {
            self.evaluate(&point);
            let System { scales, inverse, .. } = match &mut system {
                Some(system) if self.is_affine => &*system,
                slot => &*slot.insert(System::new(self.jacobian(&point), face)?),
            };
            let size = sup_norm(point.iter().copied()).max(sup_norm(face.center.iter().copied()));
            let residual = Col::from_fn(scales.len(), |row| {
                face.directions[row].dot(&self.payoffs) / scales[row]
            });
            let noise = |row: usize| {
                1e-15
                    * (face.directions[row].size(&self.payoffs) / scales[row] + size)
                    * (scales.len() + 4) as f64
            };
            // At a multiple root each step only gains a fixed share.
            let leeway = if steps_left == 0 { 1e7 } else { 1.0 };
            let is_at_rest =
                (0..scales.len()).all(|row| residual[row].abs() <= leeway * noise(row));
            let mut weights = -(&inverse.matrix * &residual);
            let (lack, shares) = (
                inverse.kernel.ncols(),
                Vec::from_iter(face.slacks.iter().map(|slack| slack.at(&point))),
            );
            // Only a regular linear system locates a share well enough to tell 10⁻¹² from 0.
            let least_share = if self.is_affine && lack == 0 { 1e-12 } else { 1e-7 };
            if shares.iter().any(|&share| share < least_share) || !residual.is_all_finite() {
                return None;
            }
            if is_at_rest {
                return Some((point, lack));
            }
            if self.is_affine && (inverse.cokernel.transpose() * &residual).norm_max() > 1e-8 * size
            {
                return None;
            }
            if lack > 0 && !shares.is_empty() {
                let strain = |weights: faer::ColRef<f64>| {
                    let step = face.step(weights.iter().copied());
                    Col::from_fn(shares.len(), |row| face.slacks[row].change(&step) / shares[row])
                };
                let strains: Vec<_> = inverse.kernel.col_iter().map(strain).collect();
                let relief =
                    PseudoInverse::new(&Mat::from_fn(shares.len(), lack, |row, column| {
                        strains[column][row]
                    }))?;
                weights -= &inverse.kernel * (&relief.matrix * strain(weights.as_ref()));
            }
            let step = face.step(weights.iter().copied());
            let reach = face.reach(&point, &step);
            if self.is_affine && lack == 0 && reach <= 1.0 {
                return None;
            }
            let length =
                if reach > 1.0 + 1e-7 || (self.is_affine && lack == 0) { 1.0 } else { 0.8 * reach };
            point.iter_mut().zip(step).for_each(|(x, step)| *x += length * step);
        }
        None
    }

    /// An equilibrium in the continuum of an affine game's rest points through `point`, if it has one.
    ///
    /// It is Newton's method on the squares of the inequalities that fail, which are linear.
    pub(crate) fn find_equilibrium(&mut self, face: &Face, point: &[f64]) -> Option<Vec<f64>> {
        let kernel = System::new(self.jacobian(point), face)?.inverse.kernel;
        let moves =
            Vec::from_iter(kernel.col_iter().map(|weights| face.step(weights.iter().copied())));
        // Each exit's gain, which must not be positive, and how far each share is below `margin`.
        let mut faults = |point: &[f64], margin: f64| {
            self.evaluate(point);
            let gains = face.exits.iter().map(|exit| exit.dot(&self.payoffs));
            Vec::from_iter(gains.chain(face.slacks.iter().map(|slack| margin - slack.at(point))))
        };
        let here = faults(point, 0.0);
        let mut slopes = Mat::zeros(here.len(), moves.len());
        for (column, step) in moves.iter().enumerate() {
            let there =
                faults(&Vec::from_iter(point.iter().zip(step).map(|(x, step)| x + step)), 0.0);
            (0..here.len()).for_each(|row| slopes[(row, column)] = there[row] - here[row]);
        }
        let scales = Vec::from_iter(
            slopes.row_iter().zip(&here).map(|(row, fault)| row.norm_l2() + fault.abs()),
        );
        [1e-2, 1e-6].into_iter().find_map(|margin| {
            let mut point = point.to_vec();
            for _ in 0..MOST_STEPS {
                let now = faults(&point, margin);
                let broken = Vec::from_iter(
                    (0..now.len())
                        .filter(|&row| scales[row] > 0.0 && now[row] > 1e-14 * scales[row]),
                );
                if broken.is_empty() {
                    return Some(point);
                }
                let rows = Mat::from_fn(broken.len(), moves.len(), |row, column| {
                    slopes[(broken[row], column)] / scales[broken[row]]
                });
                let weights = PseudoInverse::new(&rows)?.matrix
                    * Col::from_fn(broken.len(), |row| now[broken[row]] / scales[broken[row]]);
                if weights.norm_max() < 1e-15 {
                    break;
                }
                moves
                    .iter()
                    .zip(weights.iter())
                    .for_each(|(step, weight)| add_scaled(&mut point, -weight, step));
            }
            None
        })
    }
}

/// The linearised equations on a face, each row scaled by the size of its terms.
struct System {
    scales: Vec<f64>,
    inverse: PseudoInverse,
}

impl System {
    fn new(jacobian: &[f64], face: &Face) -> Option<Self> {
        let (matrix, sizes) = restrict(jacobian, &face.directions);
        // A row of zeros keeps any residual from being mistaken for a small one.
        let scales =
            Vec::from_iter(sizes.iter().map(|&size| if size > 0.0 { size } else { 1e-100 }));
        let inverse =
            PseudoInverse::new(&Mat::from_fn(scales.len(), scales.len(), |row, column| {
                matrix[(row, column)] / scales[row]
            }))?;
        Some(Self { scales, inverse })
    }
}

struct PseudoInverse {
    matrix: Mat<f64>,
    /// The directions that the matrix sends to 0.
    kernel: Mat<f64>,
    /// The directions that it cannot reach.
    cokernel: Mat<f64>,
}

impl PseudoInverse {
    fn new(matrix: &Mat<f64>) -> Option<Self> {
        let svd = matrix.is_all_finite().then(|| matrix.svd().ok())??;
        let values = svd.S().column_vector();
        let rank = values.iter().take_while(|&&value| value > RANK_TOLERANCE).count();
        let ((range, cokernel), (support, kernel)) =
            (svd.U().split_at_col(rank), svd.V().split_at_col(rank));
        let scaled = Mat::from_fn(support.nrows(), rank, |row, column| {
            support[(row, column)] / values[column]
        });
        Some(Self {
            matrix: scaled * range.transpose(),
            kernel: kernel.to_owned(),
            cokernel: cokernel.to_owned(),
        })
    }
}
