use std::fmt;
use std::sync::Arc;

use crate::{Formulas, Jacobian};

type Closure = Arc<dyn Fn(&[f64], &mut [f64]) + Send + Sync>;

/// A function of several numbers to several numbers: [`Formulas`], or a closure over plain ones.
#[derive(Clone)]
pub struct Function(Body);

#[derive(Clone)]
enum Body {
    Traced(Arc<Formulas>),
    Plain { inputs: usize, outputs: usize, closure: Closure },
}

/// The derivatives of a [`Function`] that may not be zero.
#[derive(Clone, Debug)]
pub struct Derivative {
    /// The output and the input of each, in rising order.
    pub entries: Vec<(usize, usize)>,
    /// Their values, in that order.
    pub slopes: Function,
}

impl From<Formulas> for Function {
    fn from(formulas: Formulas) -> Self {
        Self(Body::Traced(Arc::new(formulas)))
    }
}

impl Function {
    /// The function whose `closure` reads this many `inputs`, and writes this many `outputs`.
    pub fn plain(
        inputs: usize,
        outputs: usize,
        closure: impl Fn(&[f64], &mut [f64]) + Send + Sync + 'static,
    ) -> Self {
        Self(Body::Plain { inputs, outputs, closure: Arc::new(closure) })
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        match &self.0 {
            Body::Traced(formulas) => formulas.outputs(),
            Body::Plain { outputs, .. } => *outputs,
        }
    }

    /// Whether an output is known to jump, as the slope of `abs`, `min` or `max` does.
    pub fn has_jumps(&self) -> bool {
        matches!(&self.0, Body::Traced(formulas) if formulas.has_jumps())
    }

    /// Writes the outputs at `inputs`.
    #[inline]
    pub fn evaluate(&self, inputs: &[f64], outputs: &mut [f64]) {
        match &self.0 {
            Body::Traced(formulas) => formulas.evaluate(inputs, outputs),
            Body::Plain { closure, .. } => closure(inputs, outputs),
        }
    }

    /// Exact and sparse for formulas. A closure's comes from differences, one-sided where it is undefined.
    pub fn derivative(&self) -> Derivative {
        let (inputs, outputs, closure) = match &self.0 {
            Body::Plain { inputs, outputs, closure } => (*inputs, *outputs, Arc::clone(closure)),
            Body::Traced(formulas) => {
                let Jacobian { entries, slopes } = formulas.jacobian();
                return Derivative { entries, slopes: slopes.into() };
            }
        };
        Derivative::dense(inputs, outputs, move |point, slopes| {
            let (mut moved, mut values) = (point.to_vec(), [(); 3].map(|()| vec![0.0; outputs]));
            closure(point, &mut values[2]);
            for input in 0..inputs {
                let step = 4e-6 * point[input].abs().max(1e-3);
                for (values, change) in values.iter_mut().zip([-step, step]) {
                    moved[input] = point[input] + change;
                    closure(&moved, values);
                }
                moved[input] = point[input];
                for (output, slope) in slopes[input..].iter_mut().step_by(inputs).enumerate() {
                    let [behind, ahead, here] = values.each_ref().map(|values| values[output]);
                    let changes = [(ahead - behind) / 2.0, ahead - here, here - behind];
                    *slope =
                        changes.into_iter().find(|change| change.is_finite()).unwrap_or(f64::NAN)
                            / step;
                }
            }
        })
    }
}

impl Derivative {
    /// The derivative for which `slopes` writes each output's gradient in turn.
    pub fn dense(
        inputs: usize,
        outputs: usize,
        slopes: impl Fn(&[f64], &mut [f64]) + Send + Sync + 'static,
    ) -> Self {
        let entries = (0..outputs).flat_map(|output| (0..inputs).map(move |input| (output, input)));
        Self {
            entries: entries.collect(),
            slopes: Function::plain(inputs, inputs * outputs, slopes),
        }
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a function with {} outputs", self.outputs())
    }
}
