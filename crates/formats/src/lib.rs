//! Files in, plain tables out.
//!
//! [`read_game`] reads any file of a game by its ending: Gambit's [`nfg`], a matrix in CSV or `.npy`,
//! TOML or JSON with formulas, or a road network in [`tntp`]. [`tables`] has results as CSV. A fault
//! in a file is a [`FormatError`] that names the file, the line and the cause.
//!
//! ```no_run
//! use gamedyn_formats::tntp::{self, RoadOptions};
//!
//! // Finds SiouxFalls_trips.tntp beside it.
//! let roads = tntp::read_game("SiouxFalls_net.tntp", &RoadOptions::default())?;
//! println!("{} links", roads.game.network().links().len());
//! # Ok::<(), gamedyn_formats::FormatError>(())
//! ```

mod array;
mod error;
mod file;
mod game;
mod game_file;
mod matrix;
pub mod nfg;
mod road_tables;
mod sequences;
mod sheet;
pub mod tables;
pub mod tntp;

pub use error::{Cause, FormatError};
pub use game::{GameOptions, Loaded, Nonlinear, Reading, read_game};
pub use matrix::read_matrix;
