/// A Riemannian metric on strategies, which turns payoffs into a direction of motion.
///
/// It has no [`Domain`](crate::Domain): a manifold has a metric, but no projection.
pub trait Metric {
    /// The number of coordinates of a point.
    fn dim(&self) -> usize;

    /// Whether the metric is defined at `point`, to within a relative `tolerance`.
    fn contains(&self, point: &[f64], tolerance: f64) -> bool;

    /// Writes the tangent vector at `point` whose product with any tangent u is ⟨`covector`, u⟩.
    fn gradient(&self, point: &[f64], covector: &[f64], gradient: &mut [f64]);
}
