use std::cell::Cell;

use crate::graph::Node;
use crate::operation::Operation;
use crate::{Expr, Graph};

thread_local! {
    /// The value of each node during an evaluation.
    static REGISTERS: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

/// Several expressions, compiled into one straight run of operations that threads can share.
#[derive(Clone, Debug)]
pub struct Formulas {
    nodes: Vec<Node>,
    outputs: Vec<u32>,
}

/// The derivatives of [`Formulas`] that are not always zero.
#[derive(Clone, Debug)]
pub struct Jacobian {
    /// The output and the variable of each derivative.
    pub entries: Vec<(usize, usize)>,
    /// The derivatives, in that order.
    pub slopes: Formulas,
}

impl Formulas {
    /// Compiles `outputs`, keeping only the nodes they need.
    pub fn new(outputs: &[Expr]) -> Self {
        let spare = Graph::new();
        let graph = outputs.iter().find_map(|output| output.graph()).unwrap_or(&spare);
        let roots: Vec<u32> = outputs.iter().map(|output| output.id_in(graph)).collect();
        let mut ids = graph.ancestry(roots.iter().copied());
        ids.reverse();
        let place = |id: u32| ids.partition_point(|&other| other < id) as u32;
        let nodes = ids.iter().map(|&id| match graph.node(id) {
            Node::Apply(operation, operands) => Node::Apply(operation, operands.map(place)),
            leaf => leaf,
        });
        Self { nodes: nodes.collect(), outputs: roots.into_iter().map(place).collect() }
    }

    /// Compiles what `function` does to `inputs` variables. It is called once.
    pub fn trace(
        inputs: usize,
        function: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Self {
        Self::new(&function(&Graph::new().variables(inputs)))
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }

    /// The number of inputs that it reads: one more than the largest index of a variable.
    pub fn inputs(&self) -> usize {
        self.nodes
            .iter()
            .map(|node| if let Node::Variable(index) = node { index + 1 } else { 0 })
            .max()
            .unwrap_or(0)
    }

    /// Whether an output may jump, as the slope of `abs`, `min` or `max` does.
    pub fn has_jumps(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Apply(Operation::Exceeds, _)))
    }

    /// Writes the outputs at `inputs`. A missing input counts as NaN.
    pub fn evaluate(&self, inputs: &[f64], outputs: &mut [f64]) {
        self.evaluate_many::<1>(inputs.as_chunks().0, outputs.as_chunks_mut().0);
    }

    /// The same at `N` points side by side, which share the cost of reading the operations.
    #[inline(always)]
    pub fn evaluate_many<const N: usize>(&self, inputs: &[[f64; N]], outputs: &mut [[f64; N]]) {
        let mut memory = REGISTERS.take();
        memory.resize(memory.len().max(N * self.nodes.len()), 0.0);
        let registers = memory.as_chunks_mut::<N>().0;
        for (index, node) in self.nodes.iter().enumerate() {
            registers[index] = match *node {
                Node::Constant(bits) => [f64::from_bits(bits); N],
                Node::Variable(input) => inputs.get(input).copied().unwrap_or([f64::NAN; N]),
                Node::Apply(operation, [a, b]) => {
                    operation.apply_to_all(registers[a as usize], registers[b as usize])
                }
            };
        }
        for (output, &node) in outputs.iter_mut().zip(&self.outputs) {
            *output = registers[node as usize];
        }
        REGISTERS.set(memory);
    }

    /// The outputs at `inputs`.
    pub fn values(&self, inputs: &[f64]) -> Vec<f64> {
        let mut outputs = vec![0.0; self.outputs.len()];
        self.evaluate(inputs, &mut outputs);
        outputs
    }

    /// The outputs as expressions again, with `inputs` in place of the variables.
    pub fn substitute<'g>(&self, inputs: &[Expr<'g>]) -> Vec<Expr<'g>> {
        let mut exprs: Vec<Expr> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            exprs.push(match *node {
                Node::Constant(bits) => f64::from_bits(bits).into(),
                Node::Variable(input) => inputs.get(input).copied().unwrap_or(f64::NAN.into()),
                Node::Apply(operation, [a, b]) => {
                    exprs[a as usize].apply(operation, exprs[b as usize])
                }
            });
        }
        self.outputs.iter().map(|&node| exprs[node as usize]).collect()
    }

    /// The exact derivatives of all outputs by all variables.
    pub fn jacobian(&self) -> Jacobian {
        let graph = Graph::new();
        let outputs = self.substitute(&graph.variables(self.inputs())).into_iter().enumerate();
        let gradients = outputs.flat_map(|(row, output)| {
            output.gradient().into_iter().map(move |(column, slope)| ((row, column), slope))
        });
        let (entries, slopes): (_, Vec<_>) = gradients.unzip();
        Jacobian { entries, slopes: Self::new(&slopes) }
    }
}
