use std::sync::Arc;

use gamedyn_core::{ConvexGame, Game, Lanes, Layout, Shape, vectorized};
use gamedyn_geometry::{Set, Simplex};

use super::products::multiply;
use super::table::Table;
use crate::{FiniteGame, GameError, Matrix};

/// One population whose members are matched at random: Φ(x) = Ax, for a square fitness matrix A.
#[derive(Clone, Debug)]
pub struct SymmetricGame {
    table: Arc<Table>,
    layout: Layout,
    sets: [Set; 1],
}

impl SymmetricGame {
    /// The game in which strategy i earns `fitness[(i, j)]` against strategy j.
    pub fn new(fitness: impl Into<Matrix>) -> Result<Self, GameError> {
        let fitness = fitness.into();
        let [rows, columns] = fitness.shape();
        GameError::check_length("columns, one for each row of a symmetric game", rows, columns)?;
        let table = Arc::new(Table::new(fitness.into_columns())?);
        Ok(Self { table, layout: Layout::new([rows]), sets: [Simplex::new(rows, 1.0)?.into()] })
    }

    /// The fitness matrix A.
    pub fn fitness(&self) -> Matrix {
        let size = self.layout.dim();
        Matrix::from_fn(size, size, |row, column| self.table.payoff(column * size + row))
    }

    /// The same game between two populations, with the matrices A and Aᵀ.
    pub fn two_players(&self) -> Result<FiniteGame, GameError> {
        FiniteGame::bimatrix(self.fitness(), self.fitness().transpose())
    }
}

impl Game for SymmetricGame {
    #[inline]
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.incentives(0.0, profile, payoffs);
        payoffs.iter_mut().for_each(|payoff| *payoff += self.table.offset);
    }

    #[inline(always)]
    fn incentives(&mut self, _time: f64, profile: &[f64], payoffs: &mut [f64]) {
        multiply(self.table.entries(), false, profile, payoffs);
    }

    fn incentives_lanes(&mut self, _time: Lanes, profile: &[Lanes], payoffs: &mut [Lanes]) {
        vectorized(
            #[inline(always)]
            || multiply(self.table.entries(), false, profile, payoffs),
        );
    }

    fn jacobian(&mut self, _profile: &[f64], jacobian: &mut [f64]) {
        jacobian.copy_from_slice(self.table.entries());
    }

    fn shape(&self) -> Shape {
        Shape::default().affine(true).concave(true)
    }
}

impl ConvexGame for SymmetricGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.sets
    }
}
