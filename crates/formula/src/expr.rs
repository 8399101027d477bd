use std::iter::{Product, Sum};
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::Graph;
use crate::graph::Node;
use crate::operation::Operation;

/// A number that remembers how it was computed. It is used like an `f64`, and mixes with one.
///
/// Expressions from two graphs cannot be combined: the result is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'g>(pub(crate) Value<'g>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Value<'g> {
    Constant(f64),
    Node(&'g Graph, u32),
}

impl From<f64> for Expr<'_> {
    fn from(value: f64) -> Self {
        Self(Value::Constant(value))
    }
}

impl<'g> Expr<'g> {
    pub(crate) fn node(graph: &'g Graph, id: u32) -> Self {
        Self(Value::Node(graph, id))
    }

    /// The value, if it depends on no variable.
    pub fn constant(self) -> Option<f64> {
        if let Value::Constant(value) = self.0 { Some(value) } else { None }
    }

    pub(crate) fn graph(self) -> Option<&'g Graph> {
        if let Value::Node(graph, _) = self.0 { Some(graph) } else { None }
    }

    pub(crate) fn id_in(self, graph: &Graph) -> u32 {
        match self.0 {
            Value::Node(own, id) if std::ptr::eq(own, graph) => id,
            _ => graph.insert(Node::Constant(self.constant().unwrap_or(f64::NAN).to_bits())),
        }
    }

    /// Applies `operation`, but adds no node for what is plain without one.
    pub(crate) fn apply(self, operation: Operation, other: Self) -> Self {
        use Operation::{Add, Divide, Gate, Multiply, Power, Subtract};
        match (operation, self.constant(), other.constant()) {
            (_, Some(a), Some(b)) => operation.apply(a, b).into(),
            (Add, Some(0.0), _) | (Multiply | Gate, Some(1.0), _) => other,
            (Add | Subtract, _, Some(0.0)) | (Multiply | Gate | Divide | Power, _, Some(1.0)) => {
                self
            }
            (Multiply | Gate, Some(0.0), _) | (Multiply | Gate, _, Some(0.0)) => 0.0.into(),
            (Power, _, Some(0.0)) => 1.0.into(),
            (Power, _, Some(2.0)) => self * self,
            (Power, _, Some(3.0)) => self * self * self,
            (Power, _, Some(4.0)) => (self * self) * (self * self),
            _ => self.graph().or(other.graph()).map_or(self, |graph| {
                Self::node(
                    graph,
                    graph.insert(Node::Apply(operation, [self.id_in(graph), other.id_in(graph)])),
                )
            }),
        }
    }
}

macro_rules! functions {
    ($($doc:literal $name:ident $operation:ident),*; $($doc2:literal $name2:ident $operation2:ident),*) => {
        impl Expr<'_> {
            $(#[doc = $doc]
            pub fn $name(self) -> Self {
                self.apply(Operation::$operation, 0.0.into())
            })*
            $(#[doc = $doc2]
            pub fn $name2(self, other: impl Into<Self>) -> Self {
                self.apply(Operation::$operation2, other.into())
            })*
        }
    };
}

functions! {
    "The square root." sqrt Sqrt,
    "The exponential." exp Exp,
    "The natural logarithm." ln Ln,
    "The sine." sin Sin,
    "The cosine." cos Cos,
    "The absolute value. Its slope at 0 is taken to be 0." abs Abs;
    "`self` to the power `other`." pow Power,
    "The smaller of the two. At a tie its slope is the mean of theirs." min Min,
    "The larger of the two. At a tie its slope is the mean of theirs." max Max
}

macro_rules! operators {
    ($($operator:ident $method:ident $operation:ident),*) => {$(
        impl<'g, T: Into<Expr<'g>>> $operator<T> for Expr<'g> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.apply(Operation::$operation, other.into())
            }
        }

        impl<'g> $operator<Expr<'g>> for f64 {
            type Output = Expr<'g>;

            fn $method(self, other: Expr<'g>) -> Expr<'g> {
                Expr::from(self).$method(other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl Neg for Expr<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply(Operation::Negate, 0.0.into())
    }
}

impl<'g> From<&Expr<'g>> for Expr<'g> {
    fn from(expr: &Self) -> Self {
        *expr
    }
}

impl<'g, T: Into<Expr<'g>>> Sum<T> for Expr<'g> {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(0.0.into(), Add::add)
    }
}

impl<'g, T: Into<Expr<'g>>> Product<T> for Expr<'g> {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        factors.fold(1.0.into(), Mul::mul)
    }
}
