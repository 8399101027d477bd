use crate::ConvexGame;
use crate::Domain;

/// What each player could gain, to first order, by deviating: max over z of ⟨Φ(x), z − x⟩.
///
/// All are zero exactly at an equilibrium. Gives `None` if `profile` has the wrong length.
pub fn player_gaps(game: &mut impl ConvexGame, profile: &[f64]) -> Option<Vec<f64>> {
    if profile.len() != game.layout().dim() {
        return None;
    }
    let mut payoffs = vec![0.0; profile.len()];
    game.evaluate(profile, &mut payoffs);
    let players = game.sets().iter().zip(game.layout().ranges());
    let gaps = players.map(|(set, range)| {
        let (payoffs, strategy) = (&payoffs[range.clone()], &profile[range]);
        let earned: f64 = payoffs.iter().zip(strategy).map(|(v, x)| v * x).sum();
        set.support(payoffs) - earned
    });
    Some(gaps.collect())
}

/// `gain / scale`, where no gain (or a negative one, from rounding) is a gap of 0 at any scale.
pub fn relative_gap(gain: f64, scale: f64) -> f64 {
    if gain <= 0.0 { 0.0 } else { gain / scale }
}
