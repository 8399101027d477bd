//! Games with finitely many actions.

mod expectation;
mod interactions;
mod outcomes;
mod products;
mod symmetric;
mod table;
mod tensor;

pub use outcomes::Outcomes;
pub use symmetric::SymmetricGame;
pub use tensor::FiniteGame;
