//! Differentiation in reverse mode, which yields expressions again.

use rustc_hash::FxHashMap;

use crate::Expr;
use crate::expr::Value;
use crate::graph::Node;
use crate::operation::Operation;

impl Expr<'_> {
    /// The derivative by each variable that occurs, with that variable's index, in rising order.
    pub fn gradient(self) -> Vec<(usize, Self)> {
        let Value::Node(graph, root) = self.0 else { return Vec::new() };
        let mut slopes = FxHashMap::from_iter([(root, Self::from(1.0))]);
        let mut gradient = Vec::new();
        for id in graph.ancestry([root]) {
            let Some(slope) = slopes.remove(&id) else { continue };
            match graph.node(id) {
                Node::Constant(_) => {}
                Node::Variable(index) => gradient.push((index, slope)),
                Node::Apply(operation, ids) => {
                    let operands = ids.map(|id| graph.expr(id));
                    for side in (0..2).filter(|&side| operands[side].constant().is_none()) {
                        let term = slope.apply(
                            Operation::Gate,
                            partial(operation, operands, graph.expr(id), side),
                        );
                        slopes
                            .entry(ids[side])
                            .and_modify(|sum| *sum = *sum + term)
                            .or_insert(term);
                    }
                }
            }
        }
        gradient.retain(|(_, slope)| slope.constant() != Some(0.0));
        gradient.sort_by_key(|&(index, _)| index);
        gradient
    }

    /// The derivative by the variable with this index.
    pub fn derivative(self, variable: usize) -> Self {
        self.gradient()
            .into_iter()
            .find(|&(index, _)| index == variable)
            .map_or(0.0.into(), |(_, slope)| slope)
    }
}

/// The slope of `result`, the `operation` on `[a, b]`, in the operand on one `side`.
fn partial<'g>(
    operation: Operation,
    [a, b]: [Expr<'g>; 2],
    result: Expr<'g>,
    side: usize,
) -> Expr<'g> {
    let (own, other) = if side == 0 { (a, b) } else { (b, a) };
    match (operation, side) {
        (Operation::Add, _) | (Operation::Subtract, 0) => 1.0.into(),
        (Operation::Subtract | Operation::Negate, _) => (-1.0).into(),
        (Operation::Multiply | Operation::Gate, _) => other,
        (Operation::Divide, 0) => 1.0 / b,
        (Operation::Divide, _) => -result / b,
        (Operation::Power, 0) => b * a.pow(b - 1.0),
        (Operation::Power, _) => result.apply(Operation::Gate, a.ln()),
        (Operation::Min, _) => other.apply(Operation::Exceeds, own),
        (Operation::Max, _) => own.apply(Operation::Exceeds, other),
        (Operation::Exceeds, _) => 0.0.into(),
        (Operation::Sqrt, _) => 0.5 / result,
        (Operation::Exp, _) => result,
        (Operation::Ln, _) => 1.0 / a,
        (Operation::Sin, _) => a.cos(),
        (Operation::Cos, _) => -a.sin(),
        (Operation::Abs, _) => 2.0 * a.apply(Operation::Exceeds, 0.0.into()) - 1.0,
    }
}
