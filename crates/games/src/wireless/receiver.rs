use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::triangular::matmul;
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side, c64};

/// Antennas that hear unit noise and independent signals, the columns of B: S = I + BBᴴ = LLᴴ.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Receiver {
    /// L⁻¹.
    whitener: Mat<c64>,
    capacity: f64,
}

impl Receiver {
    /// The receiver of these `signals`. If they are not finite, neither is what it gives.
    pub fn new(signals: MatRef<c64>) -> Self {
        let (size, one) = (signals.nrows(), c64::from(1.0));
        let mut total = Mat::zeros(size, size);
        matmul(
            &mut total,
            TriangularLower,
            Accum::Replace,
            signals,
            Rectangular,
            signals.adjoint(),
            Rectangular,
            one,
            Par::Seq,
        );
        let powers = Vec::from_iter((0..size).map(|index| total[(index, index)].re));
        (0..size).for_each(|index| total[(index, index)] += one);
        // Forming S rounds the noise away beside a strong signal, unless other signals cover it too.
        let is_accurate =
            |root: &Mat<c64>| (0..size).all(|i| 1e3 * root[(i, i)].norm_sqr() >= powers[i]);
        let root =
            total.llt(Side::Lower).ok().map(|factors| factors.L().to_owned()).filter(is_accurate);
        let root = root.unwrap_or_else(|| {
            let entry = |row: usize, column: usize| match row.checked_sub(signals.ncols()) {
                None => signals[(column, row)].conj(),
                Some(row) => f64::from(row == column).into(),
            };
            Mat::from_fn(signals.ncols() + size, size, entry).qr().thin_R().adjoint().to_owned()
        });
        // A weak signal would vanish in 1 + x.
        let term = |index: usize| match powers[index] < 1.0 {
            true => (powers[index]
                - (0..index).map(|other| root[(index, other)].norm_sqr()).sum::<f64>())
            .ln_1p(),
            false => root[(index, index)].norm_sqr().ln(),
        };
        let capacity = (0..size).map(term).sum();
        invert_lower_triangular(total.as_mut(), root.as_ref(), Par::Seq);
        Self { whitener: total, capacity }
    }

    /// ln det S.
    pub fn capacity(&self) -> f64 {
        self.capacity
    }

    /// L⁻¹, after which all that is heard is white.
    pub fn whitener(&self) -> MatRef<'_, c64> {
        self.whitener.as_ref()
    }

    /// Writes G = L⁻¹H for the `channels` H, so that GᴴG = HᴴS⁻¹H.
    ///
    /// # Panics
    /// If the shapes do not fit.
    pub fn whiten(&self, channels: MatRef<c64>, whitened: MatMut<c64>) {
        let shape = if channels.nrows() > 32 { TriangularLower } else { Rectangular };
        matmul(
            whitened,
            Rectangular,
            Accum::Replace,
            &self.whitener,
            shape,
            channels,
            Rectangular,
            c64::from(1.0),
            Par::Seq,
        );
    }
}
