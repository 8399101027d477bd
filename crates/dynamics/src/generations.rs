use gamedyn_core::vector::add_scaled;
use gamedyn_core::{ConvexGame, Flow, Game, Layout, Profile, Smoothness, VectorField};
use gamedyn_geometry::{Entropy, Set};

use crate::{DynamicsError, ScoreFlow};

/// Taylor and Jonker's replicator in discrete generations: Nₖ ← Nₖ(1 + hΦₖ(x)).
///
/// It is Euler's method with the step h on (ln Nₖ)' = ln(1 + hΦₖ)/h, which is how a
/// [`Simulation`](crate::Simulation) runs it, so shares never underflow. Unlike the flow it depends on
/// the payoffs' level, and a run fails if some 1 + hΦₖ is not positive.
#[derive(Clone, Debug)]
pub struct Generations<G> {
    game: G,
    flow: ScoreFlow<G, Entropy>,
    step: f64,
    profile: Vec<f64>,
    /// What the game leaves out of its incentives.
    levels: Vec<f64>,
    fatal_payoff: Option<f64>,
}

impl<G: ConvexGame<Set = Set> + Clone> Generations<G> {
    /// Populations on simplices, whose generations last the time h = `step`.
    pub fn new(mut game: G, step: f64) -> Result<Self, DynamicsError> {
        if let Some(set) = game.sets().iter().find(|set| !matches!(set, Set::Simplex(_))) {
            return Err(DynamicsError::NeedsSimplex(set.kind()));
        }
        let flow = ScoreFlow::replicator(game.clone())?;
        let center = flow.center();
        let (mut levels, mut incentives) = (center.flat().to_vec(), center.flat().to_vec());
        game.evaluate(center.flat(), &mut levels);
        game.incentives(0.0, center.flat(), &mut incentives);
        add_scaled(&mut levels, -1.0, &incentives);
        // A payoff need not be finite at the centre.
        levels.iter_mut().filter(|level| !level.is_finite()).for_each(|level| *level = 0.0);
        Ok(Self {
            flow,
            levels,
            step: DynamicsError::positive("step", step)?,
            profile: vec![0.0; game.layout().dim()],
            fatal_payoff: None,
            game,
        })
    }

    /// ln x for a `state`, exact even where a share underflows. `None` if it is not a state.
    pub fn log_profile(&self, state: &[f64]) -> Option<Profile> {
        self.flow.log_profile(0.0, state)
    }
}

impl<G: Game> VectorField for Generations<G> {
    fn dim(&self) -> usize {
        self.profile.len()
    }

    fn velocity(&mut self, time: f64, logs: &[f64], growth: &mut [f64]) {
        self.flow.profile(0.0, logs, &mut self.profile);
        self.game.incentives(time, &self.profile, growth);
        add_scaled(growth, 1.0, &self.levels);
        for (payoff, log) in growth.iter_mut().zip(logs) {
            if log.is_finite() && self.step * *payoff <= -1.0 {
                self.fatal_payoff = Some(*payoff);
            }
            *payoff = if log.is_finite() { (self.step * *payoff).ln_1p() / self.step } else { 0.0 };
        }
    }

    fn normalize(&mut self, logs: &mut [f64]) {
        self.flow.normalize(logs);
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Discrete { step: self.step }
    }

    fn fault(&self) -> Option<String> {
        let payoff = self.fatal_payoff?;
        Some(format!(
            "a payoff of {payoff} leaves no offspring; the step must be below {}",
            -1.0 / payoff
        ))
    }
}

impl<G: Game> Flow for Generations<G> {
    fn layout(&self) -> &Layout {
        self.game.layout()
    }

    fn admits(&self, player: usize, strategy: &[f64]) -> bool {
        self.flow.admits(player, strategy)
    }

    fn state(&mut self, profile: &[f64], logs: &mut [f64]) {
        self.flow.state(profile, logs);
    }

    fn profile(&mut self, time: f64, logs: &[f64], profile: &mut [f64]) {
        self.flow.profile(time, logs, profile);
    }
}
