/// A closed convex set of strategies, in coordinates where the dot product is the pairing.
pub trait Domain {
    /// The number of coordinates of a point.
    fn dim(&self) -> usize;

    /// The support function: the largest ⟨`direction`, z⟩ over the set.
    fn support(&self, direction: &[f64]) -> f64;

    /// Writes the point of the set that is nearest to `point`.
    fn project(&self, point: &[f64], nearest: &mut [f64]);

    /// Whether `point` is in the set, to within `tolerance` of the set's size.
    fn contains(&self, point: &[f64], tolerance: f64) -> bool;
}
