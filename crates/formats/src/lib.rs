//! Files in, plain tables out.
//!
//! [`read_game`] reads any file of a game by its ending. Each gives the players' sets and their Φ:
//!
//! | File | Game |
//! |---|---|
//! | A matrix A in CSV or `.npy` | One population with Φ(x) = Ax, or two players with (A, −A) or (A, B) |
//! | Gambit's [`nfg`] | Any number of players, where Φ is each action's expected payoff |
//! | [`tntp`], or CSV tables of links and demand | Roads whose time is t·(1 + B·(flow/capacity)ᵖ) |
//! | TOML or JSON | Payoffs, latencies and constraints as formulas; wireless channels |
//!
//! [`tables`] has results as CSV. A fault in a file is a [`FormatError`] that names the file, the line and the cause.
//!
//! ```no_run
//! use gamedyn_formats::{RoadOptions, tntp};
//!
//! // Finds SiouxFalls_trips.tntp beside it.
//! let roads = tntp::read("SiouxFalls_net.tntp", &RoadOptions::default())?;
//! println!("{} links", roads.game.network().links().len());
//! # Ok::<(), gamedyn_formats::FormatError>(())
//! ```

mod array;
mod error;
mod file;
mod game;
mod game_file;
mod headers;
mod matrix;
pub mod nfg;
mod reading;
mod road_tables;
mod roads;
mod sequences;
mod sheet;
pub mod tables;
pub mod tntp;

pub use error::{Cause, FormatError};
pub use file::VERSION;
pub use game::{GameOptions, Loaded, Nonlinear, read_game};
pub use matrix::read_matrix;
pub use reading::Reading;
pub use roads::{RoadOptions, Roads};
