//! What can be shown of one profile.

use gamedyn_analysis::{AnalysisError, Stability, Standing};
use gamedyn_core::{Game, Profile};
use gamedyn_games::NonlinearGame;
use gamedyn_geometry::manifold::Kind;
use serde::{Deserialize, Serialize};

use super::finish::{has_far_to_go, likely_active};
use super::second_order::{escape, is_strict, stability};
use super::state::State;
use crate::SolveError;

/// A profile of a [`NonlinearGame`], and the tests at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LocalPoint {
    /// The largest fault in the KKT conditions. A player's gradient counts over its largest size at the start,
    /// here and nearby, and a constraint over its own gradient.
    #[serde(with = "crate::unbounded")]
    pub gap: f64,
    /// The profile.
    pub profile: Profile,
    /// Each player's utility.
    pub payoffs: Vec<f64>,
    /// For each player's constraints c, the z with ∇u + Σ z∇c = 0. An inequality's is not negative at a KKT point.
    /// An infinite one, on a bound where the utility is infinitely steep, is given as about 10¹⁰⁰.
    pub multipliers: Vec<Vec<f64>>,
    /// For each player's constraints, whether they bind.
    pub active: Vec<Vec<bool>>,
    /// The strongest thing that was shown.
    pub standing: Standing,
    /// How the generalised replicator behaves nearby, if it rests here.
    pub stability: Option<Stability>,
}

/// Tests `profile`, where a gap of up to `tolerance` counts as none. The multipliers are the flow's own.
pub fn examine(
    game: &NonlinearGame,
    profile: &Profile,
    tolerance: f64,
) -> Result<LocalPoint, SolveError> {
    if profile.layout() != game.layout() {
        let sizes = |layout: &gamedyn_core::Layout| layout.ranges().map(|own| own.len()).collect();
        return Err(AnalysisError::Layout {
            what: "profile",
            expected: sizes(game.layout()),
            found: sizes(profile.layout()),
        }
        .into());
    }
    let mut state = State::new(game, profile.flat());
    if !state.refresh() {
        return Err(AnalysisError::NotFinite.into());
    }
    let is_outside = |&row: &usize| {
        let value = state.now.values[row] / state.sizes[row];
        value < -1e-5 || (state.kinds[row] == Kind::Equality && value > 1e-5)
    };
    if let Some(row) = (0..state.kinds.len()).find(is_outside) {
        return Err(AnalysisError::Outside(state.row_owners[row]).into());
    }
    // Dependent constraints have many sets of multipliers, and one without negative ones is enough.
    let mut slacks = Vec::from_iter(state.now.values.iter().map(|value| value.max(0.0)));
    let mut first = None;
    for _ in 0..20 {
        state.equations.factor_metric(&slacks);
        state.now.multipliers.fill(0.0);
        state.equations.solve(&mut state.now.gradient.clone(), &mut state.now.multipliers);
        state.balance();
        first.get_or_insert_with(|| state.now.clone());
        let negative = (0..slacks.len())
            .filter(|&row| state.kinds[row] != Kind::Equality && state.price(row) < -tolerance);
        let Some(worst) = negative.min_by(|&a, &b| state.price(a).total_cmp(&state.price(b)))
        else {
            break;
        };
        slacks[worst] = f64::INFINITY;
    }
    if let Some(first) = first.filter(|_| state.residual(true) > tolerance) {
        state.return_to(&first);
    }
    let scales = state.scales.clone();
    Ok(describe(&mut state, None, &scales, tolerance))
}

/// The state's point. Its active constraints, and whether it is strict, may be `known`.
pub(super) fn describe(
    state: &mut State,
    known: Option<(Vec<bool>, bool)>,
    first_scales: &[f64],
    tolerance: f64,
) -> LocalPoint {
    let local_scales = state.scales.clone();
    state.scales.iter_mut().zip(first_scales).for_each(|(scale, first)| *scale = scale.max(*first));
    let gap = state.residual(true);
    state.scales = local_scales;
    let is_moving = known.is_none()
        && state.scales.len() == 1
        && !state.game.has_jumps()
        && has_far_to_go(state);
    let is_kkt =
        !is_moving && gap <= tolerance && (known.is_some() || state.residual(true) <= tolerance);
    let is_at_rest = is_kkt || (!is_moving && state.residual(false) <= tolerance);
    let (held, is_strict) = known.unwrap_or_else(|| {
        let active = likely_active(state);
        let is_strict = is_kkt && is_strict(state, &active);
        (active, is_strict)
    });
    let active = Vec::from_iter(
        (0..held.len()).map(|row| held[row] || state.now.values[row] <= 1e-12 * state.sizes[row]),
    );
    let standing = match (is_kkt, is_at_rest) {
        (true, _) if is_strict => Standing::StrictLocalEquilibrium,
        (true, _) if state.game.has_jumps() && escape(state, &held).is_some() => {
            Standing::Undecided
        }
        (true, _) => Standing::KktPoint,
        (_, true) => Standing::RestPoint,
        _ if state.game.has_jumps() => Standing::Undecided,
        _ => Standing::NotAtRest,
    };
    let (game, mut profile) = (state.game, Profile::zeros(state.game.layout()));
    profile.flat_mut().copy_from_slice(&state.now.x);
    LocalPoint {
        gap,
        profile,
        payoffs: state.now.utilities.clone(),
        multipliers: game
            .constraints()
            .ranges()
            .map(|own| state.now.multipliers[own].to_vec())
            .collect(),
        active: game.constraints().ranges().map(|own| active[own].to_vec()).collect(),
        standing,
        stability: is_at_rest.then(|| stability(state, &active, is_kkt && is_strict)),
    }
}
