//! Games to learn in.
//!
//! In a [congestion game](congestion), traffic between origins and destinations chooses routes,
//! and a link with load y costs its latency φ(y). At a Wardrop equilibrium every used route is a
//! cheapest one; the loads then minimise Beckmann's potential Σ ∫₀ʸ φ.
//!
//! ```
//! use gamedyn_games::congestion::{Class, CongestionGame, Latency, Link, Network, Trip};
//!
//! // Pigou's network: a wide road, and a short one that fills up.
//! let network = Network::new([
//!     (1, 2, Link::new(Latency::constant(1.0))),
//!     (1, 2, Link::new(Latency::affine(0.0, 1.0))),
//! ])?;
//! let game = CongestionGame::new(network, [Class::new([Trip::new(1, 2, 1.0)])])?;
//! assert_eq!(game.gap(&[vec![0.0, 1.0]])?, 0.0);
//! assert_eq!(game.gap(&[vec![0.5, 0.5]])?, 0.5);
//! # Ok::<(), gamedyn_games::congestion::CongestionError>(())
//! ```

pub mod congestion;
