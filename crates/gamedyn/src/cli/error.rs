//! Everything that ends the command with status 2.

use gamedyn::analysis::AnalysisError;
use gamedyn::dynamics::DynamicsError;
use gamedyn::formats::{Cause, FormatError};
use gamedyn::games::GameError;
use gamedyn::games::congestion::CongestionError;
use gamedyn::geometry::GeometryError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Congestion(#[from] CongestionError),
    #[error(transparent)]
    Dynamics(#[from] DynamicsError),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    #[error(transparent)]
    Solve(#[from] gamedyn::solvers::SolveError),
    #[error(transparent)]
    Payoff(#[from] gamedyn::PayoffError),
    #[error(transparent)]
    Plot(#[from] gamedyn::plot::PlotError),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot listen for Ctrl-C: {0}")]
    Signal(#[from] ctrlc::Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] std::io::Error),
}

impl Error {
    pub fn usage<T>(message: impl Into<String>) -> Result<T, Self> {
        Err(Self::Usage(message.into()))
    }

    /// A second line that names the option that helps, or nothing.
    pub fn help(&self) -> &'static str {
        let cause = match self {
            Self::Format(FormatError { cause, .. }) => cause,
            Self::Analysis(AnalysisError::Layout { .. })
            | Self::Dynamics(DynamicsError::Players { what: "starting strategy", .. }) => {
                return "\nhelp: a profile has commas between decimal numbers, and / between players";
            }
            _ => return "",
        };
        match cause {
            Cause::Congestion(CongestionError::Unreachable(_)) => {
                "\nhelp: --drop-unreachable leaves these trips out"
            }
            Cause::NoTrips => "\nhelp: name one with --trips",
            Cause::OneMatrix => {
                "\nhelp: add --as symmetric or --as zero-sum, or give the second player's --column-payoffs"
            }
            _ => "",
        }
    }
}
