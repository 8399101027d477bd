use crate::{Lanes, Layout};

/// A differential equation y' = f(t, y). The first two methods define it.
pub trait VectorField {
    /// The number of coordinates of the state y.
    fn dim(&self) -> usize;

    /// Writes f(t, y).
    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]);

    /// Replaces `state`, between steps, by a better-scaled one with the same meaning and velocity.
    fn normalize(&mut self, _state: &mut [f64]) {}

    /// The size below which a coordinate's error counts absolutely, not relative to the coordinate.
    fn error_floor(&self) -> f64 {
        1.0
    }

    /// A good fixed step, if f jumps so often that an adaptive method would stall.
    fn fixed_step(&self) -> Option<f64> {
        None
    }

    /// Why the velocity was last not a number, if the field can say.
    fn fault(&self) -> Option<String> {
        None
    }

    /// [`velocity`](Self::velocity) in each lane.
    fn velocity_lanes(&mut self, time: Lanes, state: &[Lanes], velocity: &mut [Lanes]) {
        Lanes::one_by_one(state, velocity, |lane, state, velocity| {
            self.velocity(time.0[lane], state, velocity)
        });
    }

    /// [`normalize`](Self::normalize) in each lane.
    fn normalize_lanes(&mut self, state: &mut [Lanes]) {
        Lanes::one_by_one(&[], state, |_, _, state| self.normalize(state));
    }
}

/// Learning in continuous time. The state (scores, say) stands for a profile, but need not be one.
pub trait Flow: VectorField {
    /// The layout of the profiles that the flow visits.
    fn layout(&self) -> &Layout;

    /// Whether the flow can start with `player` at `strategy`.
    fn admits(&self, player: usize, strategy: &[f64]) -> bool;

    /// Writes the state at time 0 that stands for `profile`. By default the state is the profile.
    fn state(&mut self, profile: &[f64], state: &mut [f64]) {
        state.copy_from_slice(profile);
        self.normalize(state);
    }

    /// Writes the profile that `state` stands for.
    fn profile(&mut self, _time: f64, state: &[f64], profile: &mut [f64]) {
        profile.copy_from_slice(state);
        self.normalize(profile);
    }

    /// [`profile`](Self::profile) in each lane.
    fn profile_lanes(&mut self, time: f64, state: &[Lanes], profile: &mut [Lanes]) {
        Lanes::one_by_one(state, profile, |_, state, profile| self.profile(time, state, profile));
    }
}
