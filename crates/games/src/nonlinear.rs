use std::sync::{Arc, OnceLock};

use gamedyn_core::{Game, Layout, Profile, with_scratch};
use gamedyn_formula::{Derivative, Expr, Formulas, Function};
use gamedyn_geometry::Manifold;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::GameError;
use crate::utilities::{trace_utilities, write_dense};

/// Players who each choose a point of a [`Manifold`], and have smooth utilities of everyone's choices.
///
/// With one player it is constrained optimisation, which need not be convex.
#[derive(Clone, Debug)]
pub struct NonlinearGame(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    manifold: Manifold,
    layout: Layout,
    constraints: Layout,
    utilities: Function,
    evaluation: Function,
    slopes: OnceLock<Derivative>,
}

impl NonlinearGame {
    /// The game in which `utilities` gives each player's payoff. It is called once, and derivatives are exact.
    pub fn new(
        manifolds: &[Manifold],
        utilities: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Result<Self, GameError> {
        let layout = layout_of(manifolds)?;
        let [utilities, evaluation]: [Formulas; 2] = trace_utilities(&layout, utilities)?;
        Ok(Self::assemble(manifolds, layout, utilities.into(), evaluation.into()))
    }

    /// The one-player game of minimising `cost` on `manifold`.
    pub fn minimization(
        manifold: Manifold,
        cost: impl for<'g> FnOnce(&[Expr<'g>]) -> Expr<'g>,
    ) -> Result<Self, GameError> {
        Self::new(&[manifold], |point| vec![-cost(point)])
    }

    /// The game in which `payoffs(profile, utilities, gradients)` writes each player's utility, and its
    /// gradient in that player's own variables. Second derivatives come from differences.
    pub fn from_gradients(
        manifolds: &[Manifold],
        payoffs: impl Fn(&[f64], &mut [f64], &mut [f64]) + Send + Sync + 'static,
    ) -> Result<Self, GameError> {
        let (layout, payoffs) = (layout_of(manifolds)?, Arc::new(payoffs));
        let (players, dim, again) = (layout.players(), layout.dim(), Arc::clone(&payoffs));
        let utilities = Function::plain(dim, players, move |x, utilities| {
            with_scratch(dim, |unused| again(x, utilities, unused))
        });
        let evaluation = Function::plain(dim, dim, move |x, gradients| {
            gradients.fill(0.0);
            with_scratch(players, |unused| payoffs(x, unused, gradients))
        });
        Ok(Self::assemble(manifolds, layout, utilities, evaluation))
    }

    fn assemble(
        manifolds: &[Manifold],
        layout: Layout,
        utilities: Function,
        evaluation: Function,
    ) -> Self {
        let (manifold, constraints) = (
            Manifold::product(manifolds),
            Layout::new(manifolds.iter().map(|each| each.kinds().len())),
        );
        Self(Arc::new(Parts {
            manifold,
            layout,
            constraints,
            utilities,
            evaluation,
            slopes: OnceLock::new(),
        }))
    }

    /// The product of the players' manifolds.
    pub fn manifold(&self) -> &Manifold {
        &self.0.manifold
    }

    /// Which of its constraints are whose.
    pub fn constraints(&self) -> &Layout {
        &self.0.constraints
    }

    /// Each player's utility, as a function of a flat profile.
    pub fn utility_function(&self) -> &Function {
        &self.0.utilities
    }

    /// Φ, as such a function.
    pub fn evaluation(&self) -> &Function {
        &self.0.evaluation
    }

    /// The derivative of Φ.
    pub fn slopes(&self) -> &Derivative {
        self.0.slopes.get_or_init(|| self.0.evaluation.derivative())
    }

    /// The random profile with this `index`: uniform within finite bounds, and otherwise up to ten units from
    /// `center`. It need not be feasible.
    pub fn scatter(&self, center: &Profile, seed: u64, index: u64) -> Profile {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index);
        let point = self.manifold().scatter(
            center.flat(),
            [1.0, 3.0, 10.0][index as usize % 3],
            &mut random,
        );
        Profile::from_flat(self.layout(), point).unwrap_or_else(|| center.clone())
    }

    /// A strictly feasible profile at which the payoffs are defined: `start` if it is one, or else one found
    /// from there. With no start the search begins at the middle of the bounds, or at 0.
    pub fn interior(&self, start: Option<&Profile>, seed: u64) -> Result<Profile, GameError> {
        let middle = |[lower, upper]: [f64; 2]| match (upper - lower).is_finite() {
            true => lower.midpoint(upper),
            false => 0f64.max(lower + 1.0).min(upper - 1.0),
        };
        let start = match start {
            Some(start) => {
                GameError::check_length(
                    "strategies in the start, one for each player",
                    self.layout().players(),
                    start.layout().players(),
                )?;
                for (own, strategy) in self.layout().ranges().zip(start.strategies()) {
                    GameError::check_length(
                        "numbers in a player's start",
                        own.len(),
                        strategy.len(),
                    )?;
                }
                start.flat().to_vec()
            }
            None => self.manifold().intervals().into_iter().map(middle).collect(),
        };
        let (mut outputs, mut is_feasible) =
            (vec![0.0; self.layout().players() + start.len()], false);
        let is_defined = |point: &[f64]| {
            let (utilities, gradients) = outputs.split_at_mut(self.layout().players());
            self.utility_function().evaluate(point, utilities);
            self.evaluation().evaluate(point, gradients);
            is_feasible = true;
            outputs.iter().all(|output| output.is_finite())
        };
        let found = gamedyn_geometry::manifold::Interior::new(self.manifold())
            .search(&start, seed, is_defined);
        found.and_then(|point| Profile::from_flat(self.layout(), point)).ok_or(if is_feasible {
            GameError::Undefined
        } else {
            GameError::NoInterior
        })
    }
}

fn layout_of(manifolds: &[Manifold]) -> Result<Layout, GameError> {
    let is_empty = manifolds.is_empty() || manifolds.iter().any(|each| each.dim() == 0);
    if is_empty {
        Err(GameError::Empty)
    } else {
        Ok(Layout::new(manifolds.iter().map(Manifold::dim)))
    }
}

impl Game for NonlinearGame {
    fn layout(&self) -> &Layout {
        &self.0.layout
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.0.evaluation.evaluate(profile, payoffs);
    }

    fn jacobian(&mut self, profile: &[f64], jacobian: &mut [f64]) {
        let Derivative { entries, slopes } = self.slopes();
        with_scratch(entries.len(), |values| {
            slopes.evaluate(profile, values);
            write_dense(entries, values, profile.len(), jacobian);
        });
    }

    fn has_jumps(&self) -> bool {
        self.0.evaluation.has_jumps()
    }
}
