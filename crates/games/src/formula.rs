use std::sync::{Arc, OnceLock};

use gamedyn_core::{ConvexGame, Domain, Game, Layout, Profile, Shape};
use gamedyn_formula::{Expr, Formulas, Graph, Jacobian};
use gamedyn_geometry::Set;

use crate::GameError;

/// A game given by formulas, whose derivatives are therefore exact.
///
/// Its closure is called once, on [`Expr`]s that stand for all players' strategies end to end.
#[derive(Clone, Debug)]
pub struct FormulaGame(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    sets: Vec<Set>,
    layout: Layout,
    evaluation: Formulas,
    /// The players' payoffs, in a continuous game.
    utilities: Option<Formulas>,
    jacobian: OnceLock<Jacobian>,
}

impl FormulaGame {
    /// A population game: `payoffs` gives what each strategy of each population earns.
    pub fn population(
        sets: Vec<Set>,
        payoffs: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Result<Self, GameError> {
        let layout = layout_of(&sets)?;
        let evaluation = Formulas::trace(layout.dim(), payoffs);
        GameError::check_length(
            "payoffs, one for each strategy",
            layout.dim(),
            evaluation.outputs(),
        )?;
        Ok(Self(Arc::new(Parts {
            sets,
            layout,
            evaluation,
            utilities: None,
            jacobian: OnceLock::new(),
        })))
    }

    /// A continuous game: `utilities` gives each player's payoff. With one player it is maximisation.
    pub fn continuous(
        sets: Vec<Set>,
        utilities: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Result<Self, GameError> {
        let (layout, graph) = (layout_of(&sets)?, Graph::new());
        let utilities = utilities(&graph.variables(layout.dim()));
        GameError::check_length("utilities, one for each player", sets.len(), utilities.len())?;
        let mut gradients = vec![Expr::from(0.0); layout.dim()];
        for (utility, own) in utilities.iter().zip(layout.ranges()) {
            let slopes = utility.gradient().into_iter().filter(|(index, _)| own.contains(index));
            slopes.for_each(|(index, slope)| gradients[index] = slope);
        }
        let (evaluation, utilities) = (Formulas::new(&gradients), Some(Formulas::new(&utilities)));
        Ok(Self(Arc::new(Parts { sets, layout, evaluation, utilities, jacobian: OnceLock::new() })))
    }

    /// Each player's utility at `profile`, if this is a continuous game.
    pub fn utilities(&self, profile: &Profile) -> Option<Vec<f64>> {
        self.0.utilities.as_ref().map(|utilities| utilities.values(profile.flat()))
    }

    /// Whether this is a population game rather than a continuous one.
    pub fn is_population(&self) -> bool {
        self.0.utilities.is_none()
    }

    fn slopes(&self) -> &Jacobian {
        self.0.jacobian.get_or_init(|| self.0.evaluation.jacobian())
    }

    /// Whether each utility's Hessian in the player's own strategy is constant, with a negative
    /// diagonal that outweighs the rest of its row. By Gershgorin's theorem it is then concave.
    fn has_concave_utilities(&self) -> bool {
        let Jacobian { entries, slopes } = self.slopes();
        let owners: Vec<usize> = self
            .0
            .layout
            .ranges()
            .enumerate()
            .flat_map(|(player, own)| own.map(move |_| player))
            .collect();
        let mut bounds = vec![0.0; owners.len()];
        // With no inputs, a slope that is not constant comes out as NaN.
        for (&(row, column), slope) in entries.iter().zip(slopes.values(&[])) {
            if owners[row] == owners[column] {
                bounds[row] += if row == column { slope } else { slope.abs() };
            }
        }
        bounds.iter().all(|&bound| bound <= 0.0)
    }
}

fn layout_of(sets: &[Set]) -> Result<Layout, GameError> {
    if sets.is_empty() {
        Err(GameError::Empty)
    } else {
        Ok(Layout::new(sets.iter().map(Domain::dim)))
    }
}

impl Game for FormulaGame {
    fn layout(&self) -> &Layout {
        &self.0.layout
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.0.evaluation.evaluate(profile, payoffs);
    }

    fn jacobian(&mut self, profile: &[f64], jacobian: &mut [f64]) {
        let Jacobian { entries, slopes } = self.slopes();
        jacobian.fill(0.0);
        for (&(row, column), slope) in entries.iter().zip(slopes.values(profile)) {
            jacobian[column * profile.len() + row] = slope;
        }
    }

    fn shape(&self) -> Shape {
        let is_affine = self.slopes().slopes.inputs() == 0;
        Shape {
            is_affine,
            is_concave: self.is_population() || (is_affine && self.has_concave_utilities()),
        }
    }
}

impl ConvexGame for FormulaGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.0.sets
    }
}
