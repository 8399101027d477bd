use std::sync::{Arc, OnceLock};

use bytemuck::{cast_slice, cast_slice_mut};
use gamedyn_core::vector::add_scaled;
use gamedyn_core::{ConvexGame, Domain, Game, Lanes, Layout, Profile, Shape, vectorized};
use gamedyn_formula::{Expr, Formulas, Jacobian};
use gamedyn_geometry::{Manifold, Set};

use crate::utilities::{trace_utilities, write_dense};
use crate::{GameError, NonlinearGame};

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
    shape: OnceLock<Shape>,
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
            shape: OnceLock::new(),
        })))
    }

    /// A continuous game: `utilities` gives each player's payoff. With one player it is maximisation.
    pub fn continuous(
        sets: Vec<Set>,
        utilities: impl for<'g> FnOnce(&[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Result<Self, GameError> {
        let layout = layout_of(&sets)?;
        let [utilities, evaluation] = trace_utilities(&layout, utilities)?;
        let utilities = Some(utilities);
        Ok(Self(Arc::new(Parts {
            sets,
            layout,
            evaluation,
            utilities,
            jacobian: OnceLock::new(),
            shape: OnceLock::new(),
        })))
    }

    /// The one-player game of minimising `cost` on `set`.
    pub fn minimization(
        set: impl Into<Set>,
        cost: impl for<'g> FnOnce(&[Expr<'g>]) -> Expr<'g>,
    ) -> Result<Self, GameError> {
        Self::continuous(vec![set.into()], |point| vec![-cost(point)])
    }

    /// Each player's utility at `profile`, if this is a continuous game.
    pub fn utilities(&self, profile: &Profile) -> Option<Vec<f64>> {
        self.0.utilities.as_ref().map(|utilities| utilities.values(profile.flat()))
    }

    /// The same game on manifolds, if it is a continuous one on simplices, budgets, boxes and balls.
    pub fn on_manifolds(&self) -> Option<NonlinearGame> {
        let manifold = |set: &Set| {
            let (space, size) = (Manifold::new(set.dim()), set.radius());
            let shares = || space.clone().inequalities(|x| x.to_vec());
            Some(match set {
                Set::Simplex(_) => shares().equalities(|x| vec![size - x.iter().sum::<Expr>()]),
                Set::Budget(_) => shares().inequalities(|x| vec![size - x.iter().sum::<Expr>()]),
                Set::Bounds(bounds) => space.bounds(bounds.intervals().iter().copied()),
                Set::Ball(_) => space
                    .inequalities(|x| vec![size * size - x.iter().map(|&x| x * x).sum::<Expr>()]),
                _ => return None,
            })
        };
        let (utilities, manifolds) = (
            self.0.utilities.as_ref()?,
            self.0.sets.iter().map(manifold).collect::<Option<Vec<_>>>()?,
        );
        NonlinearGame::new(&manifolds, |x| utilities.substitute(x)).ok()
    }

    /// Whether this is a population game rather than a continuous one.
    pub fn is_population(&self) -> bool {
        self.0.utilities.is_none()
    }

    fn slopes(&self) -> &Jacobian {
        self.0.jacobian.get_or_init(|| self.0.evaluation.jacobian())
    }

    /// Whether each utility's Hessian in the player's own strategy, a constant, has no positive eigenvalue.
    fn has_concave_utilities(&self) -> bool {
        let Jacobian { entries, slopes } = self.slopes();
        let slopes = slopes.values(&[]);
        self.0.layout.ranges().all(|own| {
            let [first, last] =
                [own.start, own.end].map(|row| entries.partition_point(|entry| entry.0 < row));
            let block = (first..last).filter(|&index| own.contains(&entries[index].1));
            let block = block.map(|index| {
                (entries[index].0 - own.start, entries[index].1 - own.start, -slopes[index])
            });
            is_semidefinite(own.len(), &Vec::from_iter(block))
        })
    }
}

/// Whether a symmetric matrix is known to be positive semidefinite: by Gershgorin's theorem or, if it is
/// small, by elimination.
fn is_semidefinite(size: usize, entries: &[(usize, usize, f64)]) -> bool {
    let mut margins = vec![0.0; size];
    entries.iter().for_each(|&(row, column, entry)| {
        margins[row] += if row == column { entry } else { -entry.abs() }
    });
    let is_dominant = margins.iter().all(|&margin| margin >= 0.0);
    if is_dominant || size > 1000 {
        return is_dominant;
    }
    let mut rows = vec![vec![0.0; size]; size];
    // The small raise lets a singular matrix pass in spite of rounding.
    entries.iter().for_each(|&(row, column, entry)| {
        rows[row][column] = entry * if row == column { 1.0 + 1e-12 } else { 1.0 }
    });
    while let Some(last) = rows.pop() {
        let pivot = last[rows.len()];
        if pivot > 0.0 {
            rows.iter_mut()
                .zip(&last)
                .for_each(|(row, entry)| add_scaled(row, -entry / pivot, &last));
        } else if last[..=rows.len()].iter().any(|&entry| entry != 0.0) {
            return false;
        }
    }
    true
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

    fn incentives_lanes(&mut self, _time: Lanes, profile: &[Lanes], payoffs: &mut [Lanes]) {
        let (profile, payoffs) = (cast_slice(profile), cast_slice_mut(payoffs));
        vectorized(
            #[inline(always)]
            || self.0.evaluation.evaluate_many::<{ Lanes::COUNT }>(profile, payoffs),
        );
    }

    fn jacobian(&mut self, profile: &[f64], jacobian: &mut [f64]) {
        let Jacobian { entries, slopes } = self.slopes();
        write_dense(entries, &slopes.values(profile), profile.len(), jacobian);
    }

    fn has_jumps(&self) -> bool {
        self.0.evaluation.has_jumps()
    }

    fn shape(&self) -> Shape {
        *self.0.shape.get_or_init(|| {
            let is_affine = !self.has_jumps() && self.slopes().slopes.inputs() == 0;
            Shape::default()
                .affine(is_affine)
                .concave(self.is_population() || (is_affine && self.has_concave_utilities()))
        })
    }
}

impl ConvexGame for FormulaGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.0.sets
    }
}
