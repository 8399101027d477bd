//! Games whose evaluation is a closure over plain numbers.

use gamedyn_core::{ConvexGame, Domain, Game, Layout, Shape};
use gamedyn_geometry::Set;

/// A game whose closure writes Φ(x), given all players' strategies end to end.
///
/// ```
/// use gamedyn_games::ClosureGame;
/// use gamedyn_geometry::Simplex;
///
/// // Three foraging patches, each of which yields less as it gets crowded.
/// let foragers = ClosureGame::population([Simplex::new(3, 10.0)?], |crowds, yields| {
///     for (patch, richness) in [3.0, 2.0, 1.0].into_iter().enumerate() {
///         yields[patch] = richness / (1.0 + crowds[patch]);
///     }
/// });
/// # Ok::<(), gamedyn_geometry::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClosureGame<F> {
    evaluation: F,
    sets: Vec<Set>,
    layout: Layout,
    shape: Shape,
    has_jumps: bool,
}

impl<F: FnMut(&[f64], &mut [f64])> ClosureGame<F> {
    /// A continuous game: `gradients` writes the gradient of each player's payoff in its own strategy.
    pub fn continuous(sets: impl IntoIterator<Item: Into<Set>>, gradients: F) -> Self {
        let sets: Vec<Set> = sets.into_iter().map(Into::into).collect();
        Self {
            evaluation: gradients,
            layout: Layout::new(sets.iter().map(Domain::dim)),
            sets,
            shape: Shape::default(),
            has_jumps: false,
        }
    }

    /// A population game: `payoffs` writes what each strategy earns.
    pub fn population(sets: impl IntoIterator<Item: Into<Set>>, payoffs: F) -> Self {
        Self::continuous(sets, payoffs).with_shape(Shape::default().concave(true))
    }

    /// Declares what you know of the game. Analysis takes it on trust.
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Declares that Φ may jump, as a subgradient does, so that flows take steps that suit that.
    pub fn with_jumps(self) -> Self {
        Self { has_jumps: true, ..self }
    }
}

/// The one-player game of minimising a function on `set`, where `gradient` writes a subgradient.
pub fn minimization(
    set: impl Into<Set>,
    mut gradient: impl FnMut(&[f64], &mut [f64]),
) -> ClosureGame<impl FnMut(&[f64], &mut [f64])> {
    ClosureGame::continuous([set], move |point: &[f64], payoffs: &mut [f64]| {
        gradient(point, payoffs);
        gamedyn_core::vector::scale(payoffs, -1.0);
    })
}

impl<F: FnMut(&[f64], &mut [f64])> Game for ClosureGame<F> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        (self.evaluation)(profile, payoffs);
    }

    fn has_jumps(&self) -> bool {
        self.has_jumps
    }

    fn shape(&self) -> Shape {
        self.shape
    }
}

impl<F: FnMut(&[f64], &mut [f64])> ConvexGame for ClosureGame<F> {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.sets
    }
}
