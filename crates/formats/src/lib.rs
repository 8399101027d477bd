//! Files in, plain tables out.
//!
//! [`tntp`] reads and writes road networks in the format of *Transportation Networks for Research*,
//! where a link costs time·(1 + B·(flow/capacity)^power) + toll factor·toll + distance factor·length.
//! [`tables`] writes results as CSV. A fault in a file is a [`FormatError`] that names the file,
//! the line and the cause.
//!
//! ```no_run
//! use gamedyn_formats::tntp::{self, RoadOptions};
//!
//! // Finds SiouxFalls_trips.tntp beside it.
//! let roads = tntp::read_game("SiouxFalls_net.tntp", &RoadOptions::default())?;
//! println!("{} links", roads.game.network().links().len());
//! # Ok::<(), gamedyn_formats::FormatError>(())
//! ```

mod error;
mod file;
pub mod tables;
pub mod tntp;

pub use error::{Cause, FormatError};
