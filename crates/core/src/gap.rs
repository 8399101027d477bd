use crate::{ConvexGame, Domain, dot, sup_distance, sup_norm, with_scratch};

/// What each player could gain, to first order, by deviating: max over z of ⟨Φ(x), z − x⟩.
///
/// On an unbounded set that is infinite almost everywhere, so there the residual of a projected
/// step stands in for it, in the same units. All are zero exactly at an equilibrium. Gives `None`
/// if `profile` has the wrong length.
pub fn player_gains(game: &mut (impl ConvexGame + ?Sized), profile: &[f64]) -> Option<Vec<f64>> {
    if profile.len() != game.layout().dim() {
        return None;
    }
    let mut payoffs = vec![0.0; profile.len()];
    game.incentives(0.0, profile, &mut payoffs);
    let players = game.sets().iter().zip(game.layout().ranges());
    let gaps = players.map(|(set, range)| {
        let (payoffs, strategy) = (&mut payoffs[range.clone()], &profile[range]);
        set.recenter(payoffs);
        let gap = match set.radius().is_finite() {
            true => set.support(payoffs) - dot(payoffs, strategy),
            false => residual(set, strategy, payoffs),
        };
        if gap.is_nan() || payoffs.iter().any(|payoff| payoff.is_nan()) {
            f64::NAN
        } else {
            gap.max(0.0)
        }
    });
    Some(gaps.collect())
}

/// |Φ| times the distance that a projected step moves, where the step is as long as the strategy.
fn residual(set: &impl Domain, strategy: &[f64], payoffs: &[f64]) -> f64 {
    let push = sup_norm(payoffs.iter().copied());
    let step = extent(set, strategy) / push.max(f64::MIN_POSITIVE);
    with_scratch(2 * strategy.len(), |scratch| {
        let (moved, nearest) = scratch.split_at_mut(strategy.len());
        moved
            .iter_mut()
            .zip(strategy.iter().zip(payoffs))
            .for_each(|(moved, (x, v))| *moved = x + step.min(f64::MAX) * v);
        set.project(moved, nearest);
        push * sup_distance(nearest, strategy)
    })
}

/// The length by which to judge moves from `strategy`: the set's radius or, if that is infinite,
/// the strategy's own size, but at least 1.
pub fn extent(set: &(impl Domain + ?Sized), strategy: &[f64]) -> f64 {
    if set.radius().is_finite() {
        set.radius()
    } else {
        sup_norm(strategy.iter().copied()).max(1.0)
    }
}

/// `gain / scale`, where no gain (or a negative one, from rounding) is a gap of 0 at any scale.
pub fn relative_gap(gain: f64, scale: f64) -> f64 {
    if gain <= 0.0 { 0.0 } else { gain / scale }
}
