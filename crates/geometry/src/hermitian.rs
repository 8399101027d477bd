//! Hermitian n × n matrices as n² real coordinates, in which the dot product is tr AB.
//!
//! Place i·n + i has the diagonal. For i < j, place i·n + j has √2·Re Aᵢⱼ, and place j·n + i has √2·Im Aᵢⱼ.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use faer::{Mat, MatRef, Side, c64};
use gamedyn_core::sup_norm;

/// The matrix with these `coordinates`.
pub fn matrix(coordinates: &[f64]) -> Mat<c64> {
    let size = coordinates.len().isqrt();
    Mat::from_fn(size, size, |row, column| {
        let [upper, lower] = [row.min(column), row.max(column)];
        let entry = c64::new(coordinates[upper * size + lower], coordinates[lower * size + upper]);
        match row.cmp(&column) {
            std::cmp::Ordering::Equal => entry.re.into(),
            std::cmp::Ordering::Less => entry * FRAC_1_SQRT_2,
            std::cmp::Ordering::Greater => entry.conj() * FRAC_1_SQRT_2,
        }
    })
}

/// Writes the coordinates of the Hermitian matrix that has the upper triangle of `matrix`.
///
/// # Panics
/// Like a slice, if the matrix is not square or the coordinates are too few.
pub fn write(matrix: MatRef<c64>, coordinates: &mut [f64]) {
    let size = matrix.nrows();
    for column in 0..size {
        for row in 0..column {
            let entry = matrix[(row, column)] * SQRT_2;
            (coordinates[row * size + column], coordinates[column * size + row]) =
                (entry.re, entry.im);
        }
        coordinates[column * size + column] = matrix[(column, column)].re;
    }
}

/// The coordinates that [`write()`] writes.
pub fn coordinates(matrix: MatRef<c64>) -> Vec<f64> {
    let mut coordinates = vec![0.0; matrix.nrows().pow(2)];
    write(matrix, &mut coordinates);
    coordinates
}

/// A Hermitian matrix as U·diag(λ)·Uᴴ.
#[derive(Clone, Debug)]
pub struct Eigen {
    /// The eigenvalues λ, rising. They are NaN if the matrix is not finite.
    pub values: Vec<f64>,
    /// The unitary U.
    pub vectors: Mat<c64>,
}

impl Eigen {
    /// The decomposition of the matrix with these `coordinates`.
    pub fn new(coordinates: &[f64]) -> Self {
        let (size, unit) =
            (coordinates.len().isqrt(), sup_norm(coordinates.iter().copied()).max(1e-300));
        let scaled = matrix(&Vec::from_iter(coordinates.iter().map(|entry| entry / unit)));
        match scaled.is_all_finite().then(|| scaled.self_adjoint_eigen(Side::Lower).ok()).flatten()
        {
            Some(eigen) => Self {
                values: eigen.S().column_vector().iter().map(|value| unit * value.re).collect(),
                vectors: eigen.U().to_owned(),
            },
            None => Self { values: vec![f64::NAN; size], vectors: Mat::identity(size, size) },
        }
    }

    /// The same for a positive semidefinite matrix. Eigenvalues that are negative, or only rounding, become 0.
    pub fn of_semidefinite(coordinates: &[f64]) -> Self {
        let mut eigen = Self::new(coordinates);
        let rounding = 1e-15 * sup_norm(eigen.values.iter().copied());
        eigen.values.iter_mut().filter(|value| **value <= rounding).for_each(|value| *value = 0.0);
        eigen
    }

    /// U·diag(√λ), whose product with its adjoint is the matrix.
    pub fn factor(&self) -> Mat<c64> {
        self.scaled(|index| self.values[index].sqrt())
    }

    fn scaled(&self, factor: impl Fn(usize) -> f64) -> Mat<c64> {
        Mat::from_fn(self.values.len(), self.values.len(), |row, column| {
            self.vectors[(row, column)] * factor(column)
        })
    }

    /// Writes the matrix with the same eigenvectors, and the eigenvalues that `map` makes of these.
    pub(crate) fn map(&self, map: impl FnOnce(&[f64], &mut [f64]), coordinates: &mut [f64]) {
        let mut values = self.values.clone();
        map(&self.values, &mut values);
        write((self.scaled(|index| values[index]) * self.vectors.adjoint()).as_ref(), coordinates);
    }

    /// A linear map of `direction` that, in this eigenbasis, multiplies each entry off the diagonal by its
    /// `weight`, and passes the diagonal through `map`.
    pub(crate) fn transform(
        &self,
        direction: &[f64],
        weight: impl Fn(usize, usize) -> f64,
        map: impl FnOnce(&[f64], &mut [f64]),
        image: &mut [f64],
    ) {
        let (size, turned) = (self.values.len(), self.turn(direction));
        let mut diagonal = vec![0.0; size];
        map(&Vec::from_iter((0..size).map(|index| turned[(index, index)].re)), &mut diagonal);
        let entry = |row: usize, column: usize| {
            if row == column {
                diagonal[row].into()
            } else {
                turned[(row, column)] * weight(row, column)
            }
        };
        write(
            (&self.vectors * Mat::<c64>::from_fn(size, size, entry) * self.vectors.adjoint())
                .as_ref(),
            image,
        );
    }

    /// Uᴴ·`direction`·U.
    pub(crate) fn turn(&self, direction: &[f64]) -> Mat<c64> {
        self.vectors.adjoint() * matrix(direction) * &self.vectors
    }
}
