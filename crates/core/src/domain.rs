use std::sync::Arc;

use crate::vector::{add_scaled, scale};
use crate::{Lanes, Norm, sup_distance, sup_norm, with_scratch};

/// A closed convex set of strategies, in coordinates where the dot product is the pairing.
pub trait Domain {
    /// The number of coordinates of a point.
    fn dim(&self) -> usize;

    /// The support function: the largest ⟨`direction`, z⟩ over the set, which may be infinite.
    fn support(&self, direction: &[f64]) -> f64;

    /// The largest Euclidean norm of a point, which may be infinite.
    fn radius(&self) -> f64;

    /// Writes the point of the set that is nearest to `point`.
    fn project(&self, point: &[f64], nearest: &mut [f64]);

    /// Writes the nearest vector to `direction` that does not lead out of the set from `point`.
    fn project_tangent(&self, point: &[f64], direction: &[f64], tangent: &mut [f64]);

    /// Whether `point` is in the set, to within `tolerance` of the set's radius or, if that is
    /// infinite, of the point's own size.
    fn contains(&self, point: &[f64], tolerance: f64) -> bool {
        point.len() == self.dim()
            && with_scratch(point.len(), |nearest| {
                self.project(point, nearest);
                let size = if self.radius().is_finite() {
                    self.radius()
                } else {
                    sup_norm(point.iter().copied())
                };
                point.iter().all(|x| x.is_finite())
                    && sup_distance(point, nearest) <= tolerance * size
            })
    }

    /// Writes how fast the projection of `point`, which is `nearest`, moves as that moves along
    /// `direction`. At a kink either side's slope will do. The default takes a difference.
    fn project_slope(&self, point: &[f64], nearest: &[f64], direction: &[f64], slope: &mut [f64]) {
        let size = sup_norm(point.iter().copied()).max(1e-8 * self.radius().min(1.0));
        let step = 1e-8 * size / sup_norm(direction.iter().copied()).max(1e-200 * size);
        with_scratch(point.len(), |moved| {
            moved.copy_from_slice(point);
            add_scaled(moved, step, direction);
            self.project(moved, slope);
        });
        add_scaled(slope, -1.0, nearest);
        scale(slope, 1.0 / step);
    }

    /// How much ⟨`direction`, z⟩ varies over the set.
    fn width(&self, direction: &[f64]) -> f64 {
        with_scratch(direction.len(), |opposite| {
            add_scaled(opposite, -1.0, direction);
            self.support(direction) + self.support(opposite)
        })
    }

    /// The dual `norm` of `payoffs`, less any offset that all points of the set earn alike.
    fn dual_norm(&self, norm: Norm, payoffs: &[f64]) -> f64 {
        norm.dual_of(payoffs)
    }

    /// Whether the set has only flat faces.
    fn is_polyhedron(&self) -> bool {
        false
    }

    /// Moves `scores` towards zero along directions in which the set has no extent.
    ///
    /// No regulariser's choice depends on those, and smaller scores keep more digits.
    fn recenter(&self, _scores: &mut [f64]) {}

    /// [`recenter`](Self::recenter) in each lane.
    fn recenter_lanes(&self, scores: &mut [Lanes]) {
        Lanes::one_by_one(&[], scores, |_, _, scores| self.recenter(scores));
    }
}

/// The methods of [`Domain`] for a type that wraps one, given the method that returns it.
#[macro_export]
macro_rules! forward_domain {
    ($with:ident) => {
        $crate::forward_domain! { $with:
            dim() -> usize;
            support(direction: &[f64]) -> f64;
            radius() -> f64;
            project(point: &[f64], nearest: &mut [f64]) -> ();
            project_tangent(point: &[f64], direction: &[f64], tangent: &mut [f64]) -> ();
            contains(point: &[f64], tolerance: f64) -> bool;
            project_slope(point: &[f64], nearest: &[f64], direction: &[f64], slope: &mut [f64]) -> ();
            width(direction: &[f64]) -> f64;
            dual_norm(norm: $crate::Norm, payoffs: &[f64]) -> f64;
            is_polyhedron() -> bool;
            recenter(scores: &mut [f64]) -> ();
            recenter_lanes(scores: &mut [$crate::Lanes]) -> ();
        }
    };
    ($with:ident: $($method:ident($($name:ident: $kind:ty),*) -> $output:ty;)*) => {$(
        #[inline]
        fn $method(&self, $($name: $kind),*) -> $output {
            self.$with().$method($($name),*)
        }
    )*};
}

impl<D: Domain + ?Sized> Domain for Arc<D> {
    forward_domain!(as_ref);
}
