use gamedyn_core::{ConvexGame, Domain, Flow, Game, Layout, Profile, Regularizer, VectorField};
use gamedyn_geometry::{Entropy, Simplex};

use crate::DynamicsError;

/// How far from its set a start may be, relative to the set's size.
const START_TOLERANCE: f64 = 1e-6;

/// Each player plays x = ∇F\*(λy), where y' = Φ(x) adds up payoffs.
///
/// The state is λy, never x: a share of 10⁻³⁰⁰ is as exact as a share of ½, and no step can leave
/// the set. With a steep regulariser, a strategy that starts at 0 stays there.
#[derive(Clone, Debug)]
pub struct ScoreFlow<G, R> {
    game: G,
    regularizers: Vec<R>,
    rates: Vec<f64>,
    profile: Vec<f64>,
}

impl<G: Game, R: Regularizer> ScoreFlow<G, R> {
    /// The flow with a regulariser for each player, and all rates 1.
    pub fn new(game: G, regularizers: Vec<R>) -> Result<Self, DynamicsError> {
        let sizes = regularizers.iter().map(|regularizer| regularizer.domain().dim());
        DynamicsError::check_sizes("regulariser", game.layout(), sizes)?;
        Ok(Self::unchecked(game, regularizers))
    }

    fn unchecked(game: G, regularizers: Vec<R>) -> Self {
        let (rates, profile) = (vec![1.0; regularizers.len()], vec![0.0; game.layout().dim()]);
        Self { game, regularizers, rates, profile }
    }

    /// Sets the rate λ: one for everyone, or one for each player.
    pub fn with_rates(mut self, rates: &[f64]) -> Result<Self, DynamicsError> {
        if let Some(&rate) = rates.iter().find(|&&rate| !(rate > 0.0 && rate.is_finite())) {
            return Err(DynamicsError::Rate(rate));
        }
        match *rates {
            [rate] => self.rates.fill(rate),
            _ if rates.len() == self.rates.len() => self.rates.copy_from_slice(rates),
            _ => {
                return Err(DynamicsError::Players {
                    what: "rate",
                    expected: self.rates.len(),
                    found: rates.len(),
                });
            }
        }
        Ok(self)
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The profile of players who have seen no payoffs yet: on a simplex, the even split.
    pub fn center(&self) -> Profile {
        let layout = self.game.layout();
        let mut center = Profile::zeros(layout);
        choose(&self.regularizers, layout, &vec![0.0; layout.dim()], center.flat_mut());
        center
    }
}

impl<G: ConvexGame<Set = Simplex>> ScoreFlow<G, Entropy> {
    /// Exponential learning, x = ρ·logit(λy), whose shares follow the replicator equation.
    pub fn exponential_learning(game: G) -> Self {
        let entropies = game.sets().iter().copied().map(Entropy::new).collect();
        Self::unchecked(game, entropies)
    }

    /// ln x for a `state` of this flow, exact even where x underflows. `None` if it is not one.
    pub fn log_profile(&self, state: &[f64]) -> Option<Profile> {
        let layout = self.game.layout();
        let mut logs = (state.len() == layout.dim()).then(|| Profile::zeros(layout))?;
        for (entropy, range) in self.regularizers.iter().zip(layout.ranges()) {
            entropy.log_choice(&state[range.clone()], &mut logs.flat_mut()[range]);
        }
        Some(logs)
    }
}

fn choose(regularizers: &[impl Regularizer], layout: &Layout, scores: &[f64], profile: &mut [f64]) {
    for (regularizer, range) in regularizers.iter().zip(layout.ranges()) {
        regularizer.choice(&scores[range.clone()], &mut profile[range]);
    }
}

impl<G: Game, R: Regularizer> VectorField for ScoreFlow<G, R> {
    fn dim(&self) -> usize {
        self.profile.len()
    }

    fn velocity(&mut self, _time: f64, state: &[f64], velocity: &mut [f64]) {
        choose(&self.regularizers, self.game.layout(), state, &mut self.profile);
        self.game.evaluate(&self.profile, velocity);
        for (rate, range) in self.rates.iter().zip(self.game.layout().ranges()) {
            velocity[range].iter_mut().for_each(|payoff| *payoff *= rate);
        }
    }

    fn normalize(&mut self, state: &mut [f64]) {
        for (regularizer, range) in self.regularizers.iter().zip(self.game.layout().ranges()) {
            regularizer.recenter(&mut state[range]);
        }
    }
}

impl<G: Game, R: Regularizer> Flow for ScoreFlow<G, R> {
    fn layout(&self) -> &Layout {
        self.game.layout()
    }

    fn admits(&self, player: usize, strategy: &[f64]) -> bool {
        self.regularizers[player].domain().contains(strategy, START_TOLERANCE)
    }

    fn state(&mut self, profile: &[f64], state: &mut [f64]) {
        for (regularizer, range) in self.regularizers.iter().zip(self.game.layout().ranges()) {
            regularizer.score(&profile[range.clone()], &mut state[range]);
        }
    }

    fn profile(&mut self, _time: f64, state: &[f64], profile: &mut [f64]) {
        choose(&self.regularizers, self.game.layout(), state, profile);
    }
}
