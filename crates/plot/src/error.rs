use std::path::PathBuf;

/// Why a picture cannot be drawn or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlotError {
    /// The strategies do not fit into three dimensions.
    #[error(
        "a portrait needs one population of up to 4 strategies, or up to 3 choices between two strategies or within bounds"
    )]
    Shape,
    /// The file's name does not say its format.
    #[error("{}: a picture's name must end in .svg or .png", .0.display())]
    Ending(PathBuf),
    /// The file cannot be written.
    #[error("{}: {}", .0.display(), .1)]
    Write(PathBuf, std::io::Error),
    /// A flow cannot be followed.
    #[error(transparent)]
    Dynamics(#[from] gamedyn_dynamics::DynamicsError),
    /// The rest points cannot be found.
    #[error(transparent)]
    Analysis(#[from] gamedyn_analysis::AnalysisError),
}
