use gamedyn_core::{ConvexGame, Flow, Game, Profile, VectorField};
use gamedyn_geometry::{Entropy, Set};

use crate::simulation::starting_state;
use crate::{DynamicsError, ScoreFlow};

/// Taylor and Jonker's replicator in discrete generations: Nₖ ← Nₖ(1 + hΦₖ(x)).
///
/// It keeps ln N, so shares never underflow. Unlike the flow, it depends on the payoffs' level.
#[derive(Clone, Debug)]
pub struct Generations<G> {
    game: G,
    flow: ScoreFlow<G, Entropy>,
    step: f64,
    logs: Vec<f64>,
    profile: Profile,
    payoffs: Vec<f64>,
}

impl<G: ConvexGame<Set = Set> + Clone> Generations<G> {
    /// Populations on simplices at `start`, whose generations last the time h = `step`.
    pub fn new(game: G, start: &Profile, step: f64) -> Result<Self, DynamicsError> {
        if let Some(set) = game.sets().iter().find(|set| !matches!(set, Set::Simplex(_))) {
            return Err(DynamicsError::NeedsSimplex(set.kind()));
        }
        let mut flow = ScoreFlow::replicator(game.clone())?;
        let mut logs = vec![0.0; flow.dim()];
        starting_state(&mut flow, start, &mut logs)?;
        let (step, payoffs) = (DynamicsError::positive("step", step)?, logs.clone());
        Ok(Self { game, flow, step, logs, profile: start.clone(), payoffs })
    }

    /// Breeds one generation, or fails and changes nothing if some 1 + hΦₖ is not positive.
    pub fn advance(&mut self) -> Result<&Profile, DynamicsError> {
        Game::evaluate(&mut self.game, self.profile.flat(), &mut self.payoffs);
        let present = self.payoffs.iter().zip(&self.logs).filter(|(_, log)| log.is_finite());
        if let Some((&payoff, _)) =
            present.clone().find(|(payoff, _)| !payoff.is_finite() || self.step * **payoff <= -1.0)
        {
            return Err(DynamicsError::Extinction { payoff });
        }
        for (log, payoff) in
            self.logs.iter_mut().zip(&self.payoffs).filter(|(log, _)| log.is_finite())
        {
            *log += (self.step * payoff).ln_1p();
        }
        self.flow.normalize(&mut self.logs);
        self.flow.profile(0.0, &self.logs, self.profile.flat_mut());
        Ok(&self.profile)
    }

    /// The logarithms of the current shares.
    pub fn log_profile(&self) -> Profile {
        self.flow.log_profile(0.0, &self.logs).expect("the state has the flow's dimension")
    }
}
