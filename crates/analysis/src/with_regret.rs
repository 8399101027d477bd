use gamedyn_core::{ConvexGame, Domain, Flow, Layout, Smoothness, VectorField, dot};

use crate::AnalysisError;

/// A flow that also integrates each player's payoffs, so that its state has their regrets.
#[derive(Clone, Debug)]
pub struct WithRegret<F, G> {
    flow: F,
    game: G,
    profile: Vec<f64>,
}

impl<F: Flow, G: ConvexGame> WithRegret<F, G> {
    /// `flow`, which must be a flow in `game`.
    pub fn new(flow: F, game: G) -> Result<Self, AnalysisError> {
        AnalysisError::check_sizes(
            "flow",
            game.layout(),
            flow.layout().ranges().map(|own| own.len()),
        )?;
        Ok(Self { profile: vec![0.0; game.layout().dim()], flow, game })
    }

    /// Each player's max over z of ∫⟨Φ, z − x⟩ dt, up to `state`. `None` if it is not a state.
    pub fn regrets(&self, state: &[f64]) -> Option<Vec<f64>> {
        let (payoffs, earned) = (state.len() == self.dim())
            .then(|| state[self.flow.dim()..].split_at(self.profile.len()))?;
        let players = self.game.sets().iter().zip(self.game.layout().ranges()).zip(earned);
        Some(players.map(|((set, own), earned)| set.support(&payoffs[own]) - earned).collect())
    }
}

impl<F: Flow, G: ConvexGame> VectorField for WithRegret<F, G> {
    fn dim(&self) -> usize {
        self.flow.dim() + self.profile.len() + self.game.layout().players()
    }

    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]) {
        let (own, rest) = velocity.split_at_mut(self.flow.dim());
        let (payoffs, earning) = rest.split_at_mut(self.profile.len());
        self.flow.velocity(time, &state[..own.len()], own);
        self.flow.profile(time, &state[..own.len()], &mut self.profile);
        self.game.incentives(time, &self.profile, payoffs);
        for (earning, own) in earning.iter_mut().zip(self.game.layout().ranges()) {
            *earning = dot(&payoffs[own.clone()], &self.profile[own]);
        }
    }

    fn normalize(&mut self, state: &mut [f64]) {
        self.flow.normalize(&mut state[..self.flow.dim()]);
    }

    fn error_floor(&self) -> f64 {
        self.flow.error_floor()
    }

    fn smoothness(&self) -> Smoothness {
        self.flow.smoothness()
    }

    fn fault(&self) -> Option<String> {
        self.flow.fault()
    }
}

impl<F: Flow, G: ConvexGame> Flow for WithRegret<F, G> {
    fn layout(&self) -> &Layout {
        self.flow.layout()
    }

    fn admits(&self, player: usize, strategy: &[f64]) -> bool {
        self.flow.admits(player, strategy)
    }

    fn state(&mut self, profile: &[f64], state: &mut [f64]) {
        state.fill(0.0);
        self.flow.state(profile, &mut state[..self.flow.dim()]);
    }

    fn profile(&mut self, time: f64, state: &[f64], profile: &mut [f64]) {
        self.flow.profile(time, &state[..self.flow.dim()], profile);
    }
}
