use std::sync::Arc;

use crate::{Lanes, distance, sup_norm, with_scratch};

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
                point.iter().all(|x| x.is_finite()) && distance(point, nearest) <= tolerance * size
            })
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
