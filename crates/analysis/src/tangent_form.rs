//! What the tests of a game's class share: its exact form if it is affine, and otherwise samples of Φ.

use faer::Mat;
use gamedyn_core::{ConvexGame, Domain, Game, Norm, Profile};
use gamedyn_geometry::Set;

use crate::face::{Face, Faces, restrict};

/// The largest dimension at which an affine game's Jacobian is examined whole.
const LARGEST_EXACT: usize = 2000;

/// An affine game's Jacobian on the tangent space.
pub(crate) struct TangentForm {
    pub face: Face,
    pub matrix: Mat<f64>,
    /// The size of each row's terms.
    pub sizes: Vec<f64>,
}

impl TangentForm {
    pub(crate) fn new(game: &mut impl ConvexGame<Set = Set>) -> Option<Self> {
        let dim = game.layout().dim();
        let faces = Faces::new(game.sets())
            .ok()
            .filter(|_| dim <= LARGEST_EXACT && game.shape().is_affine)?;
        let (face, mut jacobian) = (faces.face(&faces.interior()), vec![0.0; dim * dim]);
        game.jacobian(&face.center, &mut jacobian);
        let (matrix, sizes) = restrict(&jacobian, &face.directions);
        matrix.is_all_finite().then_some(Self { face, matrix, sizes })
    }

    /// The centre, and for each of `moves` a feasible profile in that direction from it.
    pub(crate) fn witness(
        &self,
        game: &impl ConvexGame<Set = Set>,
        moves: &[Vec<f64>],
    ) -> Vec<Profile> {
        let center = &self.face.center;
        let radius = game.sets().iter().map(Domain::radius).fold(1.0, f64::min);
        let points = moves.iter().map(|weights| {
            let step = self.face.step(weights.iter().copied());
            let length = self.face.reach(center, &step).min(radius / Norm::Sum.of(&step)) / 2.0;
            center.iter().zip(step).map(|(x, step)| x + length * step).collect()
        });
        std::iter::once(center.clone())
            .chain(points)
            .filter_map(|point: Vec<f64>| Profile::from_flat(game.layout(), point))
            .collect()
    }
}

/// ⟨Φ(`at`), `to` − `from`⟩, and the size of the terms whose rounding it carries.
pub(crate) fn push(game: &mut impl Game, at: &Profile, from: &Profile, to: &Profile) -> (f64, f64) {
    let mut payoffs = at.flat().to_vec();
    game.incentives(0.0, at.flat(), &mut payoffs);
    let terms = payoffs.iter().zip(to.flat().iter().zip(from.flat()));
    terms.fold((0.0, 0.0), |(sum, size), (v, (to, from))| {
        (sum + v * (to - from), size + v.abs() * (to.abs() + from.abs()))
    })
}

/// Up to `most` samples, and fewer in a game so large that each is slow.
pub(crate) fn samples_for(game: &impl Game, most: usize) -> usize {
    (1_000_000_000 / game.layout().dim().pow(2).max(1)).clamp(20, most)
}
