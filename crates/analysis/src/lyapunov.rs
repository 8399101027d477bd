//! Quantities that should move one way along a run.

use gamedyn_core::{Flow, Game, Profile, Regularizer, dot, sup_norm};
use serde::{Deserialize, Serialize};

use crate::AnalysisError;

/// Watches one quantity along a run, in constant memory, for moves the wrong way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Monotone {
    /// The least and the most so far.
    extremes: Option<[f64; 2]>,
    /// The largest rise above an earlier value, and its time.
    pub largest_rise: (f64, f64),
    /// The largest fall below an earlier value, and its time.
    pub largest_fall: (f64, f64),
}

impl Monotone {
    /// Notes the `value` at `time`. NaN counts as a move both ways.
    pub fn observe(&mut self, time: f64, value: f64) {
        let [least, most] = self.extremes.unwrap_or([value; 2]);
        for (record, change) in
            [(&mut self.largest_rise, value - least), (&mut self.largest_fall, most - value)]
        {
            if change > record.0 || value.is_nan() {
                *record = (change, time);
            }
        }
        self.extremes = Some([least.min(value), most.max(value)]);
    }

    /// Whether it never rose by more than `tolerance`, as a Lyapunov function must not.
    pub fn never_rose(&self, tolerance: f64) -> bool {
        self.largest_rise.0 <= tolerance
    }

    /// Whether it never fell by more than `tolerance`, as a potential must not.
    pub fn never_fell(&self, tolerance: f64) -> bool {
        self.largest_fall.0 <= tolerance
    }
}

/// Σᵢ Dᵢ(`target`, `profile`) / ηᵢ, for each player's Bregman divergence D and constant rate η.
///
/// With entropy it is the relative entropy. For steep regularisers it equals [`weighted_coupling`].
pub fn weighted_divergence<R: Regularizer>(
    regularizers: &[R],
    rates: &[f64],
    target: &Profile,
    profile: &Profile,
) -> Result<f64, AnalysisError> {
    weigh(regularizers, rates, [target, profile], R::divergence)
}

/// Σᵢ (Fᵢ(p) + Fᵢ\*(y) − ⟨y, p⟩) / ηᵢ, for the `target` p and the `scores` y whose choice is played.
///
/// If the game is dissipative, p is an equilibrium and the rates η are constant, it never rises
/// along the score flow, for any regularisers. Without the weights 1/η it may.
pub fn weighted_coupling<R: Regularizer>(
    regularizers: &[R],
    rates: &[f64],
    target: &Profile,
    scores: &Profile,
) -> Result<f64, AnalysisError> {
    weigh(regularizers, rates, [target, scores], R::coupling)
}

/// Adds up `term` over the players. One rate stands for everyone's.
fn weigh<R: Regularizer>(
    regularizers: &[R],
    rates: &[f64],
    [target, other]: [&Profile; 2],
    term: fn(&R, &[f64], &[f64]) -> f64,
) -> Result<f64, AnalysisError> {
    AnalysisError::check_layout(target.layout(), other)?;
    AnalysisError::check_sizes(
        "list of regularisers",
        target.layout(),
        regularizers.iter().map(|each| each.domain().dim()),
    )?;
    if rates.len() != 1 && rates.len() != regularizers.len() {
        return Err(AnalysisError::Layout {
            what: "list of rates",
            expected: vec![1; regularizers.len()],
            found: vec![1; rates.len()],
        });
    }
    let terms = regularizers.iter().zip(rates.iter().cycle()).enumerate();
    Ok(terms
        .map(|(player, (regularizer, rate))| {
            term(regularizer, &target[player], &other[player]) / rate
        })
        .sum())
}

/// ⟨x', Φ⟩ for each player, where `flow` is in `state` at `time`. `None` if the three do not fit.
///
/// A flow is positively correlated if these are positive wherever the player moves. Score flows
/// are, but only with constant rates. x' comes from a difference, to about six digits.
pub fn correlations(
    game: &mut impl Game,
    flow: &mut impl Flow,
    time: f64,
    state: &[f64],
) -> Option<Vec<f64>> {
    if state.len() != flow.dim() || flow.layout() != game.layout() {
        return None;
    }
    let mut velocity = state.to_vec();
    flow.velocity(time, state, &mut velocity);
    let step = 1e-7 / sup_norm(velocity.iter().copied()).max(1.0);
    let [now, mut change] = [0.0, step].map(|step| {
        let mut profile = Profile::zeros(game.layout());
        flow.profile(
            time + step,
            &Vec::from_iter(state.iter().zip(&velocity).map(|(y, v)| y + step * v)),
            profile.flat_mut(),
        );
        profile
    });
    change
        .flat_mut()
        .iter_mut()
        .zip(now.flat())
        .for_each(|(later, now)| *later = (*later - now) / step);
    let mut payoffs = now.clone();
    game.incentives(time, now.flat(), payoffs.flat_mut());
    Some(
        change
            .strategies()
            .zip(payoffs.strategies())
            .map(|(velocity, payoffs)| dot(velocity, payoffs))
            .collect(),
    )
}
