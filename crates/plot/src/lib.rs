//! Pictures of games and of learning, as SVG and PNG.
//!
//! A [`Portrait`] draws the orbits of x' = V(x) on a triangle, a square, a cube or a tetrahedron. A [`Chart`] draws
//! curves and bars, and [`network_map`] draws traffic. Each becomes a [`Panel`] as wide as a paper's column, and a
//! [`Figure`] lays panels out and saves them. Colours are safe for the colour-blind, and text stays text.
//!
//! ```
//! use gamedyn_games::{Names, classics::rock_paper_scissors};
//! use gamedyn_plot::{Figure, Portrait};
//!
//! let portrait = Portrait::of_replicator(&rock_paper_scissors(2.0, 1.0)?, &Names::default())?;
//! assert!(Figure::from(portrait).svg().starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axis;
mod canvas;
mod chart;
mod contour;
mod error;
mod figure;
mod frame;
mod legend;
mod map;
mod orbits;
mod portrait;

pub use chart::Chart;
pub use error::PlotError;
pub use figure::{Figure, Panel};
pub use map::network_map;
pub use portrait::Portrait;
