//! Games with finitely many actions.

mod products;
mod symmetric;
mod table;
mod tensor;

pub use symmetric::SymmetricGame;
pub use tensor::FiniteGame;
