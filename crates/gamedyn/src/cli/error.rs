//! Everything that ends the command with status 2.

use gamedyn::dynamics::DynamicsError;
use gamedyn::formats::{Cause, FormatError};
use gamedyn::games::congestion::CongestionError;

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
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot listen for Ctrl-C: {0}")]
    Signal(#[from] ctrlc::Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] std::io::Error),
}

impl Error {
    /// A second line that names the option that helps, or nothing.
    pub fn help(&self) -> &'static str {
        let Self::Format(FormatError { cause, .. }) = self else { return "" };
        match cause {
            Cause::Game(CongestionError::Unreachable(_)) => {
                "\nhelp: --drop-unreachable leaves these trips out"
            }
            Cause::NoTrips => "\nhelp: name one with --trips",
            _ => "",
        }
    }
}
