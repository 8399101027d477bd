use gamedyn_analysis::AnalysisError;
use gamedyn_dynamics::DynamicsError;
use gamedyn_games::GameError;
use gamedyn_games::congestion::CongestionError;

/// Why a solver cannot run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The method does not apply to this game.
    #[error("this method needs {0}")]
    Needs(&'static str),
    /// The gap to reach is negative, or not a number.
    #[error("the gap to reach cannot be {0}")]
    Gap(f64),
    /// A road network's demand cannot be carried, or its costs cannot be evaluated.
    #[error(transparent)]
    Congestion(#[from] CongestionError),
    /// The objective is not a finite number for each outcome.
    #[error("the objective needs a finite number for each of {0} outcomes")]
    Objective(usize),
    /// Play ran off to infinity.
    #[error(
        "there seems to be no solution: a payoff keeps rising as it, or a variable, grows without bound"
    )]
    Unbounded,
    /// A profile does not fit the game, or the payoffs are not finite there.
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    /// A learner cannot be built, or refused its payoffs.
    #[error(transparent)]
    Dynamics(#[from] DynamicsError),
    /// A game that the method derives cannot be built.
    #[error(transparent)]
    Game(#[from] GameError),
}
