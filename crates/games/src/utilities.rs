//! The derivatives of payoffs that are formulas.

use gamedyn_core::Layout;
use gamedyn_formula::{Expr, Formulas, Graph};

use crate::GameError;

/// The players' `utilities`, and their gradients in their own variables.
pub(crate) fn trace_utilities(
    layout: &Layout,
    utilities: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>,
) -> Result<[Formulas; 2], GameError> {
    let graph = Graph::new();
    let utilities = utilities(&graph.variables(layout.dim()));
    GameError::check_length("utilities, one for each player", layout.players(), utilities.len())?;
    let mut gradients = vec![Expr::from(0.0); layout.dim()];
    for (utility, own) in utilities.iter().zip(layout.ranges()) {
        let slopes = utility.gradient().into_iter().filter(|(index, _)| own.contains(index));
        slopes.for_each(|(index, slope)| gradients[index] = slope);
    }
    Ok([Formulas::new(&utilities), Formulas::new(&gradients)])
}

/// Writes the square `matrix` of this `size`, column by column, that has `values` at these `entries`.
pub(crate) fn write_dense(
    entries: &[(usize, usize)],
    values: &[f64],
    size: usize,
    matrix: &mut [f64],
) {
    matrix.fill(0.0);
    entries
        .iter()
        .zip(values)
        .for_each(|(&(row, column), &value)| matrix[column * size + row] = value);
}
