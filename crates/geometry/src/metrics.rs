use gamedyn_core::{Metric, Regularizer};

use crate::Entropy;

/// The metric ∇²F of a regulariser, on the affine hull Ax = b of its set.
///
/// With B = (∇²F)⁻¹ the gradient of U is BU − BAᵀ(ABAᵀ)⁻¹ABU. For [`Euclidean`](crate::Euclidean)
/// it is the Euclidean metric, and on the boundary the projection on the tangent cone.
#[derive(Clone, Debug)]
pub struct Hessian<R>(pub R);

/// The metric Σ u v / x, in which the replicator is a gradient flow.
pub type Shahshahani = Hessian<Entropy>;

impl<R: Regularizer> Metric for Hessian<R> {
    fn dim(&self) -> usize {
        self.0.domain().dim()
    }

    fn contains(&self, point: &[f64], tolerance: f64) -> bool {
        self.0.domain().contains(point, tolerance)
    }

    fn gradient(&self, point: &[f64], covector: &[f64], gradient: &mut [f64]) {
        self.0.hessian_gradient(point, covector, gradient);
    }
}
