use gamedyn_core::{
    ConvexGame, Flow, Game, Lanes, Layout, Profile, Real, Regularizer, Smoothness, VectorField,
    with_scratch,
};
use gamedyn_geometry::{Entropy, Set};

use crate::defaults::{START_TOLERANCE, smoothness_at};
use crate::{DynamicsError, Rate};

/// Cumulative learning: each player plays x = ∇F\*(η(t)·y), where y' = Φ(x) adds up payoffs.
///
/// The state is η(0)·y, never x: a share of 10⁻³⁰⁰ is as exact as a share of ½, and no step can
/// leave the set. With a steep regulariser, a strategy that starts at 0 stays there, and with a
/// constant rate the flow is the gradient flow of the metric ∇²F.
#[derive(Clone, Debug)]
pub struct ScoreFlow<G, R> {
    game: G,
    regularizers: Vec<R>,
    rates: Vec<Rate>,
    /// Each player's η(0), or nothing if all are 1.
    speeds: Vec<f64>,
    has_constant_rates: bool,
    profile: Vec<f64>,
    lanes: Vec<Lanes>,
}

impl<G: Game, R: Regularizer> ScoreFlow<G, R> {
    /// The flow with a regulariser for each player, and all rates 1.
    pub fn new(game: G, regularizers: impl IntoIterator<Item = R>) -> Result<Self, DynamicsError> {
        let regularizers: Vec<R> = regularizers.into_iter().collect();
        let sizes = regularizers.iter().map(|regularizer| regularizer.domain().dim());
        DynamicsError::check_sizes("regulariser", game.layout(), sizes)?;
        let (rates, profile) =
            (vec![1.0.into(); regularizers.len()], vec![0.0; game.layout().dim()]);
        Ok(Self {
            game,
            regularizers,
            rates,
            speeds: Vec::new(),
            has_constant_rates: true,
            profile,
            lanes: Vec::new(),
        })
    }

    /// Sets the rate η: one for everyone, or one for each player.
    pub fn with_rates(
        mut self,
        rates: impl IntoIterator<Item: Into<Rate>>,
    ) -> Result<Self, DynamicsError> {
        self.rates =
            DynamicsError::spread(rates.into_iter().map(Into::into).collect(), self.rates.len())?;
        self.speeds = self.rates.iter().map(Rate::initial).collect::<Result<_, _>>()?;
        if self.speeds.iter().all(|&speed| speed == 1.0) {
            self.speeds.clear();
        }
        self.has_constant_rates = self.rates.iter().all(Rate::is_constant);
        Ok(self)
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Each player's regulariser.
    pub fn regularizers(&self) -> &[R] {
        &self.regularizers
    }

    /// The profile of players who have seen no payoffs yet: on a simplex, the even split.
    pub fn center(&self) -> Profile {
        let mut center = Profile::zeros(self.game.layout());
        choose(
            &self.regularizers,
            self.game.layout(),
            &vec![0.0; self.profile.len()],
            center.flat_mut(),
        );
        center
    }

    /// The scores η(t)·y whose choice is played in `state` at `time`. `None` if it is not a state.
    pub fn scores(&self, time: f64, state: &[f64]) -> Option<Profile> {
        let mut scores = Profile::from_flat(self.game.layout(), state)?;
        fade(&self.rates, self.game.layout(), time, scores.flat_mut());
        Some(scores)
    }

    /// Each player's limit r/η(t) on the regret up to `time`, for a run from the [centre](Self::center).
    pub fn regret_bounds(&self, time: f64) -> Vec<f64> {
        self.regularizers
            .iter()
            .zip(&self.rates)
            .map(|(each, rate)| each.range() / rate.at(time))
            .collect()
    }

    /// Sets the scratch profile to the one that `state` stands for.
    fn play(&mut self, time: f64, state: &[f64]) {
        let (layout, profile) = (self.game.layout(), &mut self.profile[..state.len()]);
        if self.has_constant_rates {
            choose(&self.regularizers, layout, state, profile);
        } else {
            choose_faded(&self.regularizers, &self.rates, layout, (time, state), profile);
        }
    }

    #[inline(always)]
    fn speed_up<T: Real>(&self, payoffs: &mut [T]) {
        for (player, &speed) in self.speeds.iter().enumerate() {
            for payoff in &mut payoffs[self.game.layout().range(player)] {
                *payoff = *payoff * T::splat(speed);
            }
        }
    }

    #[inline(always)]
    fn choose_lanes(&self, state: &[Lanes], profile: &mut [Lanes]) {
        for (regularizer, range) in self.regularizers.iter().zip(self.game.layout().ranges()) {
            regularizer.choice_lanes(&state[range.clone()], &mut profile[range]);
        }
    }
}

impl<G: ConvexGame<Set = Set>> ScoreFlow<G, Entropy> {
    /// Exponential learning. On a simplex of mass ρ it plays x = ρ·logit(ηy), and the shares follow
    /// the replicator equation.
    pub fn replicator(game: G) -> Result<Self, DynamicsError> {
        let entropies: Result<Vec<_>, _> = game.sets().iter().cloned().map(Entropy::new).collect();
        Self::new(game, entropies?)
    }

    /// ln x for a `state` at `time`, exact even where a share underflows. `None` if it is not a state.
    pub fn log_profile(&self, time: f64, state: &[f64]) -> Option<Profile> {
        let scores = self.scores(time, state)?;
        let mut logs = scores.clone();
        for (entropy, range) in self.regularizers.iter().zip(scores.layout().ranges()) {
            entropy.log_choice(&scores.flat()[range.clone()], &mut logs.flat_mut()[range]);
        }
        Some(logs)
    }
}

fn choose(regularizers: &[impl Regularizer], layout: &Layout, scores: &[f64], profile: &mut [f64]) {
    for (regularizer, range) in regularizers.iter().zip(layout.ranges()) {
        regularizer.choice(&scores[range.clone()], &mut profile[range]);
    }
}

fn choose_faded(
    regularizers: &[impl Regularizer],
    rates: &[Rate],
    layout: &Layout,
    (time, state): (f64, &[f64]),
    profile: &mut [f64],
) {
    with_scratch(state.len(), |scores| {
        scores.copy_from_slice(state);
        fade(rates, layout, time, scores);
        choose(regularizers, layout, scores, profile);
    });
}

/// Turns the state η(0)·y into η(t)·y.
fn fade(rates: &[Rate], layout: &Layout, time: f64, scores: &mut [f64]) {
    for (rate, range) in rates.iter().zip(layout.ranges()) {
        // A rate that underflows must not turn a score of −∞ into NaN.
        let factor = rate.at(time) / rate.at(0.0) + f64::MIN_POSITIVE;
        scores[range].iter_mut().for_each(|score| *score *= factor);
    }
}

impl<G: Game, R: Regularizer> VectorField for ScoreFlow<G, R> {
    fn dim(&self) -> usize {
        self.profile.len()
    }

    #[inline(always)]
    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]) {
        match &self.regularizers[..] {
            // A few shares on the stack can stay in registers.
            [regularizer] if self.has_constant_rates && state.len() <= 4 => {
                let profile = &mut [0.0; 4][..state.len()];
                regularizer.choice(state, profile);
                self.game.incentives(time, profile, velocity);
            }
            _ => {
                self.play(time, state);
                self.game.incentives(time, &self.profile[..state.len()], velocity);
            }
        }
        self.speed_up(velocity);
    }

    fn smoothness(&self) -> Smoothness {
        // A choice that reaches the boundary has a kink there.
        let is_steep = self.regularizers.iter().all(R::is_steep);
        smoothness_at(&self.game, &self.speeds).and(if is_steep {
            Smoothness::Smooth
        } else {
            Smoothness::Kinked
        })
    }

    fn normalize(&mut self, state: &mut [f64]) {
        for (regularizer, range) in self.regularizers.iter().zip(self.game.layout().ranges()) {
            regularizer.domain().recenter(&mut state[range]);
        }
    }

    #[inline(always)]
    fn velocity_lanes(&mut self, time: Lanes, state: &[Lanes], velocity: &mut [Lanes]) {
        if !self.has_constant_rates {
            return Lanes::one_by_one(state, velocity, |lane, state, velocity| {
                self.velocity(time.0[lane], state, velocity)
            });
        }
        let mut profile = std::mem::take(&mut self.lanes);
        profile.resize(state.len(), Lanes::default());
        self.choose_lanes(state, &mut profile);
        self.game.incentives_lanes(time, &profile, velocity);
        self.speed_up(velocity);
        self.lanes = profile;
    }

    fn normalize_lanes(&mut self, state: &mut [Lanes]) {
        for (regularizer, range) in self.regularizers.iter().zip(self.game.layout().ranges()) {
            regularizer.domain().recenter_lanes(&mut state[range]);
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

    fn profile(&mut self, time: f64, state: &[f64], profile: &mut [f64]) {
        self.play(time, state);
        profile.copy_from_slice(&self.profile);
    }

    fn profile_lanes(&mut self, time: f64, state: &[Lanes], profile: &mut [Lanes]) {
        match self.has_constant_rates {
            true => self.choose_lanes(state, profile),
            false => Lanes::one_by_one(state, profile, |_, state, profile| {
                self.profile(time, state, profile)
            }),
        }
    }
}
