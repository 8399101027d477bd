//! Expressions, parsed from text or traced from a closure, with exact and sparse derivatives.
//!
//! An [`Expr`] records arithmetic in a [`Graph`], in which equal subexpressions are one node.
//! Differentiating walks the graph backwards and adds nodes, so a gradient costs a few times its
//! function, however many variables there are. [`Formulas`] is the compiled form.
//!
//! ```
//! use gamedyn_formula::{Formulas, Graph};
//!
//! let graph = Graph::new();
//! let (x, y) = (graph.variable(0), graph.variable(1));
//! let parsed = gamedyn_formula::parse("-x^2 + 3*x*y", |name| match name {
//!     "x" => Some(x),
//!     "y" => Some(y),
//!     _ => None,
//! })?;
//! let slopes = Formulas::new(&[parsed.derivative(0), (x * y.ln()).derivative(1)]);
//! assert_eq!(slopes.values(&[1.0, 2.0]), [4.0, 0.5]);
//! # Ok::<(), gamedyn_formula::ParseError>(())
//! ```

mod derivative;
mod expr;
mod formulas;
mod function;
mod graph;
mod operation;
mod parser;

pub use expr::Expr;
pub use formulas::{Formulas, Jacobian};
pub use function::{Derivative, Function};
pub use graph::Graph;
pub use parser::{MAX_DEPTH, ParseError, parse};
