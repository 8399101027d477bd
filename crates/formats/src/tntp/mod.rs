//! Road networks as TNTP files: `X_net.tntp`, `X_trips.tntp` and `X_node.tntp`.

mod columns;
mod fields;
mod game;
mod metadata;
mod network;
mod nodes;
mod trips;
mod write;

pub use game::{node_file, read};
pub use nodes::read_positions;
pub use write::{write_network, write_trips};
