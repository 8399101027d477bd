use crate::Layout;

/// A differential equation y' = f(t, y).
pub trait VectorField {
    /// The number of coordinates of the state y.
    fn dim(&self) -> usize;

    /// Writes f(t, y).
    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]);

    /// Replaces `state`, between steps, by a better-scaled one with the same meaning and velocity.
    fn normalize(&mut self, _state: &mut [f64]) {}
}

/// Learning in continuous time. The state (scores, say) stands for a profile, but need not be one.
pub trait Flow: VectorField {
    /// The layout of the profiles that the flow visits.
    fn layout(&self) -> &Layout;

    /// Whether the flow can start with `player` at `strategy`.
    fn admits(&self, player: usize, strategy: &[f64]) -> bool;

    /// Writes the state at time 0 that stands for `profile`.
    fn state(&mut self, profile: &[f64], state: &mut [f64]);

    /// Writes the profile that `state` stands for.
    fn profile(&mut self, time: f64, state: &[f64], profile: &mut [f64]);
}
