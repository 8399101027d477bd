//! The road solvers, against closed forms and an independent judge.

mod closed_forms;
mod judge;
mod random;
mod runs;
