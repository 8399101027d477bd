//! Makes `cargo test` compile and run the Rust code in the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/roads.md")]
#[doc = include_str!("../../docs/dynamics.md")]
#[doc = include_str!("../../docs/learning.md")]
#[doc = include_str!("../../docs/equilibria.md")]
#[doc = include_str!("../../docs/wireless.md")]
#[doc = include_str!("../../docs/manifolds.md")]
#[doc = include_str!("../../docs/tutorial.md")]
#[doc = include_str!("../../docs/gallery.md")]
#[doc = include_str!("../../docs/architecture.md")]
struct Manual;
