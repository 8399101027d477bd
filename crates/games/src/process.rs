use gamedyn_core::{ConvexGame, Domain, Game, Layout};
use gamedyn_geometry::Set;

/// One player against payoffs U(t) that depend on time alone, and may jump.
///
/// Give the times of the jumps to the run as break points, or a step may miss a short pulse.
#[derive(Clone, Debug)]
pub struct Process<F> {
    payoffs: F,
    sets: [Set; 1],
    layout: Layout,
}

impl<F: FnMut(f64, &mut [f64])> Process<F> {
    /// The process on `set` for which `payoffs(t, u)` writes U(t).
    pub fn new(set: impl Into<Set>, payoffs: F) -> Self {
        let set = set.into();
        Self { payoffs, layout: Layout::new([set.dim()]), sets: [set] }
    }
}

impl<F: FnMut(f64, &mut [f64])> Game for Process<F> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    /// U(0).
    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.incentives(0.0, profile, payoffs);
    }

    fn incentives(&mut self, time: f64, _profile: &[f64], payoffs: &mut [f64]) {
        (self.payoffs)(time, payoffs);
    }
}

impl<F: FnMut(f64, &mut [f64])> ConvexGame for Process<F> {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.sets
    }
}
