use gamedyn_core::{ConvexGame, Profile, player_gains};

use crate::AnalysisError;

/// What each player could gain at `profile`, once that is checked.
pub(crate) fn gains(
    game: &mut impl ConvexGame,
    profile: &Profile,
) -> Result<Vec<f64>, AnalysisError> {
    AnalysisError::check_profile(game, profile)?;
    player_gains(game, profile.flat())
        .filter(|gains| !gains.iter().any(|gain| gain.is_nan()))
        .ok_or(AnalysisError::NotFinite)
}
