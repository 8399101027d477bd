//! The vocabulary that gamedyn's crates share.
//!
//! A game is a product X of convex sets with an evaluation Φ(x), each player's own payoff
//! gradient. An equilibrium solves ⟨Φ(x), z − x⟩ ≤ 0 for all z in X. Players add up Φ into scores
//! y and play x = ∇F\*(y) for a regulariser F.
//!
//! | Idea | Trait |
//! |---|---|
//! | A set of strategies | [`Domain`] |
//! | F and its choice map ∇F\* | [`Regularizer`] |
//! | A Riemannian metric, such as ∇²F | [`Metric`] |
//! | Φ, and the sets it acts on | [`Game`], [`ConvexGame`], [`Potential`] |
//! | A differential equation, and the profile its state stands for | [`VectorField`], [`Flow`] |
//! | Learning round by round | [`Learner`], [`Bandit`] |
//!
//! The traits' methods are kernels: they read and write flat slices whose lengths the caller has
//! checked. A [`Layout`] says which entries are whose, and a [`Profile`] is the typed value.
//! Methods that end in `_lanes` do the same for many starts at once; their defaults always work.
//!
//! ```
//! use gamedyn_core::Profile;
//!
//! let profile: Profile = "0.5,0.5/1,0,0".parse()?;
//! assert_eq!(profile[1], [1.0, 0.0, 0.0]);
//! assert_eq!(profile.layout().range(1), 2..5);
//! # Ok::<(), gamedyn_core::ParseProfileError>(())
//! ```

mod columns;
mod domain;
mod exponential;
mod flow;
mod game;
mod gap;
mod lanes;
mod layout;
mod learner;
mod limit;
mod metric;
mod norm;
mod profile;
mod regularizer;
mod scratch;
mod shape;
mod status;
mod trajectory;
pub mod vector;

pub use columns::Columns;
pub use domain::Domain;
pub use flow::{Flow, Smoothness, VectorField};
pub use game::{ConvexGame, Game, Potential};
pub use gap::{extent, player_gains, relative_gap};
pub use lanes::{Lanes, Real, vectorized};
pub use layout::Layout;
pub use learner::{Bandit, Learner, PayoffError, RegretBound, RegretKind};
pub use limit::Limit;
pub use metric::Metric;
pub use norm::Norm;
pub use profile::{ParseProfileError, Profile};
pub use regularizer::{Convexity, DynRegularizer, Regularizer};
pub use scratch::with_scratch;
pub use shape::Shape;
pub use status::Status;
pub use trajectory::Trajectory;
pub use vector::{dot, sup_distance, sup_norm};
