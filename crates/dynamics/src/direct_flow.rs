use gamedyn_core::{ConvexGame, Flow, Game, Layout, Smoothness, VectorField};
use gamedyn_geometry::Set;

use crate::DynamicsError;
use crate::defaults::{START_TOLERANCE, smoothness_of};
use crate::rules::{Projection, Protocol, Revision, Rule};

/// A flow on the strategies themselves: each player moves by a [`Rule`], at a constant rate.
#[derive(Clone, Debug)]
pub struct DirectFlow<G, R> {
    game: G,
    rules: Vec<R>,
    rates: Vec<f64>,
    profile: Vec<f64>,
    payoffs: Vec<f64>,
    fault: Option<&'static str>,
}

impl<G: Game, R: Rule> DirectFlow<G, R> {
    /// The flow with a rule for each player, and all rates 1.
    pub fn new(game: G, rules: impl IntoIterator<Item = R>) -> Result<Self, DynamicsError> {
        let rules: Vec<R> = rules.into_iter().collect();
        DynamicsError::check_sizes("rule", game.layout(), rules.iter().map(Rule::dim))?;
        let (rates, zeros) = (vec![1.0; rules.len()], vec![0.0; game.layout().dim()]);
        Ok(Self { game, rules, rates, profile: zeros.clone(), payoffs: zeros, fault: None })
    }

    /// Sets how fast players move: one rate for everyone, or one for each player.
    pub fn with_rates(self, rates: impl IntoIterator<Item = f64>) -> Result<Self, DynamicsError> {
        Ok(Self { rates: DynamicsError::constant_rates(rates, self.rules.len())?, ..self })
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }
}

impl<G: ConvexGame<Set: Clone>> DirectFlow<G, Projection<G::Set>> {
    /// The [`Projection`] dynamics.
    pub fn projection(game: G) -> Result<Self, DynamicsError> {
        let rules: Vec<_> = game.sets().iter().cloned().map(Projection).collect();
        Self::new(game, rules)
    }
}

impl<G: ConvexGame<Set = Set>> DirectFlow<G, Revision> {
    /// The dynamics of populations that all revise their strategies by `protocol`.
    pub fn revision(game: G, protocol: Protocol) -> Result<Self, DynamicsError> {
        let rules: Result<Vec<_>, _> =
            game.sets().iter().map(|set| Revision::new(set, protocol)).collect();
        Self::new(game, rules?)
    }
}

impl<G: Game, R: Rule> VectorField for DirectFlow<G, R> {
    fn dim(&self) -> usize {
        self.profile.len()
    }

    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]) {
        // A stage of a step may lie just outside the set, where payoffs need not be defined.
        self.profile.copy_from_slice(state);
        restore(&self.rules, self.game.layout(), &mut self.profile);
        self.game.incentives(time, &self.profile, &mut self.payoffs);
        if self.payoffs.iter().any(|payoff| payoff.is_nan()) {
            return velocity.fill(f64::NAN);
        }
        for ((rule, rate), range) in
            self.rules.iter().zip(&self.rates).zip(self.game.layout().ranges())
        {
            let velocity = &mut velocity[range.clone()];
            rule.velocity(&self.profile[range.clone()], &self.payoffs[range.clone()], velocity);
            if let Some(fault) = rule.fault(&self.profile[range], velocity) {
                self.fault = Some(fault);
                velocity.fill(f64::NAN);
            }
            velocity.iter_mut().for_each(|speed| *speed *= rate);
        }
    }

    fn normalize(&mut self, state: &mut [f64]) {
        self.fault = None;
        restore(&self.rules, self.game.layout(), state);
    }

    fn fault(&self) -> Option<String> {
        self.fault.map(str::to_owned)
    }

    fn error_floor(&self) -> f64 {
        self.rules.iter().map(Rule::error_floor).fold(1.0, f64::min)
    }

    fn smoothness(&self) -> Smoothness {
        let own = |(rule, &rate): (&R, &f64)| match rule.smoothness() {
            own if own.step().is_some() => own.at_rate(rate),
            own => own.and(smoothness_of(&self.game)).at_rate(rate),
        };
        self.rules.iter().zip(&self.rates).map(own).fold(Smoothness::Smooth, Smoothness::and)
    }
}

fn restore(rules: &[impl Rule], layout: &Layout, profile: &mut [f64]) {
    rules.iter().zip(layout.ranges()).for_each(|(rule, range)| rule.restore(&mut profile[range]));
}

impl<G: Game, R: Rule> Flow for DirectFlow<G, R> {
    fn layout(&self) -> &Layout {
        self.game.layout()
    }

    fn admits(&self, player: usize, strategy: &[f64]) -> bool {
        self.rules[player].contains(strategy, START_TOLERANCE)
    }
}
