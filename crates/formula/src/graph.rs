use std::cell::RefCell;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::Expr;
use crate::operation::Operation;

/// The memory behind [`Expr`]s. A node's operands always come before it.
#[derive(Debug, Default)]
pub struct Graph {
    nodes: RefCell<Vec<Node>>,
    known: RefCell<FxHashMap<Node, u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// The bits of an `f64`.
    Constant(u64),
    Variable(usize),
    Apply(Operation, [u32; 2]),
}

impl Graph {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// The input with this index.
    pub fn variable(&self, index: usize) -> Expr<'_> {
        self.expr(self.insert(Node::Variable(index)))
    }

    /// The first `count` inputs.
    pub fn variables(&self, count: usize) -> Vec<Expr<'_>> {
        (0..count).map(|index| self.variable(index)).collect()
    }

    pub(crate) fn insert(&self, node: Node) -> u32 {
        *self.known.borrow_mut().entry(node).or_insert_with(|| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node);
            nodes.len() as u32 - 1
        })
    }

    pub(crate) fn node(&self, id: u32) -> Node {
        self.nodes.borrow()[id as usize]
    }

    pub(crate) fn expr(&self, id: u32) -> Expr<'_> {
        match self.node(id) {
            Node::Constant(bits) => f64::from_bits(bits).into(),
            _ => Expr::node(self, id),
        }
    }

    /// The nodes that `roots` depend on, themselves included, each before its operands.
    pub(crate) fn ancestry(&self, roots: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut pending = BinaryHeap::from_iter(roots);
        let mut ids = Vec::new();
        while let Some(id) = pending.pop() {
            if ids.last() != Some(&id) {
                ids.push(id);
                if let Node::Apply(_, operands) = self.node(id) {
                    pending.extend(operands);
                }
            }
        }
        ids
    }
}
