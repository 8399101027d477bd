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

    /// How smooth f is, which decides the method that suits it.
    fn smoothness(&self) -> Smoothness {
        Smoothness::Smooth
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

/// How smooth a [`VectorField`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Smoothness {
    /// It has many derivatives, so a high order pays.
    Smooth,
    /// It has kinks, or jumps that a solution crosses at once. Each wastes a step of high order.
    Kinked,
    /// A solution may slide along a jump, where steps that only adapt would shrink to nothing.
    Jumps {
        /// A good step for such a stretch.
        step: f64,
    },
    /// It stands for a map in discrete time, which is Euler's method.
    Discrete {
        /// The map's step.
        step: f64,
    },
}

impl Smoothness {
    /// The step that the field asks for, if it needs one.
    pub fn step(self) -> Option<f64> {
        match self {
            Self::Smooth | Self::Kinked => None,
            Self::Jumps { step } | Self::Discrete { step } => Some(step),
        }
    }

    /// That of a field with both parts.
    pub fn and(self, other: Self) -> Self {
        match (self.step(), other.step()) {
            (Some(own), Some(theirs)) if theirs < own => other,
            (None, _) if other != Self::Smooth => other,
            _ => self,
        }
    }

    /// That of the same field, `rate` times as fast.
    pub fn at_rate(self, rate: f64) -> Self {
        if let Self::Jumps { step } = self { Self::Jumps { step: step / rate } } else { self }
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
