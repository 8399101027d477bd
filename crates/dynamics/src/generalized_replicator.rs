use gamedyn_core::{Flow, Game, Layout, Smoothness, VectorField};
use gamedyn_geometry::Manifold;
use gamedyn_geometry::manifold::{Equations, Kind};

use crate::DynamicsError;
use crate::defaults::{START_TOLERANCE, smoothness_at};

/// The gradient flow of the metric E + Σ∇g∇gᵀ/g on a [`Manifold`] {f = 0, g ≥ 0}. On a simplex it is the
/// replicator.
///
/// E is 0 on variables that have a bound, and 1 on the others. With C = [Df; Dg], the velocity solves
///
/// ```text
/// E x' − Cᵀz = ηΦ,    C x' + diag(0, g) z = (−f, 0),
/// ```
///
/// and z tends to η times the multipliers. The state also carries ln g, with (ln g)' = −z, so a run never
/// crosses the boundary, and can come back from 10⁻³⁰⁰ of it. The start must be strictly feasible.
#[derive(Clone, Debug)]
pub struct GeneralizedReplicator<G> {
    game: G,
    equations: Equations,
    rates: Vec<f64>,
    profile: Vec<f64>,
    values: Vec<f64>,
    slacks: Vec<f64>,
    /// For each variable, its nearest bound so far.
    nearest: Vec<f64>,
}

impl<G: Game> GeneralizedReplicator<G> {
    /// The flow in `game` on `manifold`, which is the product of the players' manifolds. All rates are 1.
    pub fn new(game: G, manifold: &Manifold) -> Result<Self, DynamicsError> {
        let (expected, found) = (game.layout().dim(), manifold.dim());
        if expected != found {
            return Err(DynamicsError::Length { player: 0, what: "manifold", expected, found });
        }
        let (zeros, values) = (vec![0.0; found], vec![0.0; manifold.kinds().len()]);
        Ok(Self {
            equations: Equations::new(manifold, &[], false),
            rates: vec![1.0; game.layout().players()],
            game,
            profile: zeros.clone(),
            slacks: values.clone(),
            values,
            nearest: zeros,
        })
    }

    /// Sets η: one for everyone, or one for each player.
    pub fn with_rates(self, rates: impl IntoIterator<Item = f64>) -> Result<Self, DynamicsError> {
        Ok(Self { rates: DynamicsError::constant_rates(rates, self.rates.len())?, ..self })
    }

    /// ln g for each constraint in `state`, exact even where g underflows. An equality has 0.
    pub fn log_slacks<'a>(&self, state: &'a [f64]) -> &'a [f64] {
        state.get(self.profile.len()..).unwrap_or_default()
    }

    /// Sets the scratch profile and slacks. Near a bound, the logarithm knows a variable better than itself.
    fn play(&mut self, state: &[f64]) {
        let (point, logs) = state.split_at(self.profile.len());
        self.profile.copy_from_slice(point);
        self.nearest
            .iter_mut()
            .zip(point)
            .for_each(|(nearest, x)| *nearest = (2.0 * x.abs()).max(1.0));
        for ((kind, slack), log) in
            self.equations.manifold().kinds().iter().zip(&mut self.slacks).zip(logs)
        {
            *slack = if *kind == Kind::Equality { 0.0 } else { log.exp() };
            if let Kind::Bound { variable, slope, edge } = *kind
                && *slack / slope.abs() < self.nearest[variable]
            {
                (self.profile[variable], self.nearest[variable]) =
                    (edge + *slack / slope, *slack / slope.abs());
            }
        }
    }
}

impl<G: Game> VectorField for GeneralizedReplicator<G> {
    fn dim(&self) -> usize {
        self.profile.len() + self.values.len()
    }

    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]) {
        self.play(state);
        let (motion, fading) = velocity.split_at_mut(self.profile.len());
        self.game.incentives(time, &self.profile, motion);
        for (own, &rate) in self.game.layout().ranges().zip(&self.rates) {
            gamedyn_core::vector::scale(&mut motion[own], rate);
        }
        self.equations.evaluate(&self.profile, &mut self.values);
        self.equations.move_to(&self.profile);
        self.equations.factor_metric(&self.slacks);
        // A function's drift from 0, or from its carried value, is pulled back.
        for (row, kind) in self.equations.manifold().kinds().iter().enumerate() {
            fading[row] = if matches!(kind, Kind::Bound { .. }) {
                0.0
            } else {
                self.slacks[row] - self.values[row]
            };
        }
        self.equations.solve(motion, fading);
        for (kind, fading) in self.equations.manifold().kinds().iter().zip(fading) {
            *fading = if *kind == Kind::Equality { 0.0 } else { -*fading };
        }
    }

    fn normalize(&mut self, state: &mut [f64]) {
        self.play(state);
        let (point, logs) = state.split_at_mut(self.profile.len());
        point.copy_from_slice(&self.profile);
        for ((kind, log), slack) in
            self.equations.manifold().kinds().iter().zip(logs).zip(&self.slacks)
        {
            if let Kind::Bound { variable, slope, edge } = *kind
                && slack / slope.abs() > 2.0 * self.nearest[variable]
            {
                *log = (slope * (point[variable] - edge)).ln();
            }
        }
    }

    fn smoothness(&self) -> Smoothness {
        smoothness_at(&self.game, &self.rates)
    }
}

impl<G: Game> Flow for GeneralizedReplicator<G> {
    fn layout(&self) -> &Layout {
        self.game.layout()
    }

    fn admits(&self, player: usize, strategy: &[f64]) -> bool {
        let (manifold, own) = (self.equations.manifold(), self.game.layout().range(player));
        manifold.is_inside(own, strategy, START_TOLERANCE)
    }

    fn state(&mut self, profile: &[f64], state: &mut [f64]) {
        let (point, logs) = state.split_at_mut(profile.len());
        point.copy_from_slice(profile);
        self.equations.evaluate(profile, logs);
        for (kind, log) in self.equations.manifold().kinds().iter().zip(logs) {
            *log = if *kind == Kind::Equality { 0.0 } else { log.ln() };
        }
    }

    fn profile(&mut self, _time: f64, state: &[f64], profile: &mut [f64]) {
        self.play(state);
        profile.copy_from_slice(&self.profile);
    }
}
