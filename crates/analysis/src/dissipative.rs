//! Whether payoffs push back against a change, and the test of equilibrium that goes with that.

use faer::{Mat, Side};
use gamedyn_core::{ConvexGame, Domain, Game, Norm, Profile, sup_norm};
use gamedyn_geometry::Set;

use crate::face::{Face, Faces, restrict};
use crate::sampler::between;
use crate::{AnalysisError, Finding, Sampler};

const SAMPLES: usize = 1000;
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

/// Whether ⟨Φ(x) − Φ(z), x − z⟩ ≤ 0 for all x and z. A witness is such a pair for which it is not.
///
/// It is decided for an affine game, and sampled for another. A dissipative game has a convex set of
/// equilibria, from which learning never moves away; it need not converge to them.
pub fn dissipativity(game: &mut impl ConvexGame<Set = Set>) -> Finding {
    if let Some(finding) = TangentForm::new(game).and_then(|form| decide(game, &form)) {
        return finding;
    }
    let mut sampler = Sampler::new(game.sets(), 0);
    let mut shares = [1.0, 0.01].into_iter().cycle();
    Finding::search(SAMPLES, || {
        let x = sampler.probe();
        let z = between(&x, &sampler.probe(), shares.next()?);
        let ((at_z, size), (at_x, other_size)) = (push(game, &z, &x, &z), push(game, &x, &x, &z));
        (at_z - at_x > 1e-11 * (size + other_size)).then(|| vec![x, z])
    })
}

fn decide(game: &impl ConvexGame<Set = Set>, form: &TangentForm) -> Option<Finding> {
    let count = form.sizes.len();
    // Scaling rows and columns alike keeps the signs, and one huge payoff from hiding the others.
    let scale = |i: usize| {
        sup_norm(form.matrix.col(i).iter().copied())
            .max(form.sizes[i])
            .max(f64::MIN_POSITIVE)
            .sqrt()
    };
    let scales = Vec::from_iter((0..count).map(scale));
    let symmetric = Mat::from_fn(count, count, |i, j| {
        (form.matrix[(i, j)] + form.matrix[(j, i)]) / scales[i] / scales[j]
    });
    if count == 0 || symmetric.norm_max() == 0.0 {
        return Some(Finding::Proved);
    }
    let eigen = symmetric.self_adjoint_eigen(Side::Lower).ok()?;
    let rising =
        eigen.U().col(count - 1).iter().zip(&scales).map(|(entry, scale)| entry / scale).collect();
    Some(match eigen.S()[count - 1] > 1e-10 {
        true => Finding::Refuted { witness: form.witness(game, &[rising]) },
        false => Finding::Proved,
    })
}

/// Minty's test of `profile` x: whether ⟨Φ(z), z − x⟩ ≤ 0 for all z. A witness is a z for which it is not.
///
/// A profile that passes is an equilibrium, and in a dissipative game every equilibrium passes.
pub fn minty_test(
    game: &mut impl ConvexGame<Set = Set>,
    profile: &Profile,
) -> Result<Finding, AnalysisError> {
    AnalysisError::check_profile(game, profile)?;
    let mut sampler = Sampler::new(game.sets(), 0);
    let mut shares = [1.0, 0.1, 0.001].into_iter().cycle();
    Ok(Finding::search(SAMPLES, || {
        let z = between(profile, &sampler.probe(), shares.next()?);
        let (gain, size) = push(game, &z, profile, &z);
        (gain > 1e-9 * size).then(|| vec![z])
    }))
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
