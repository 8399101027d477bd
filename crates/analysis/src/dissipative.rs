//! Whether payoffs push back against a change, and the test of equilibrium that goes with that.

use faer::{Mat, Side};
use gamedyn_core::{ConvexGame, Profile, sup_norm};
use gamedyn_geometry::Set;

use crate::sampler::between;
use crate::tangent_form::{TangentForm, push, samples_for};
use crate::{AnalysisError, Finding, Sampler};

const SAMPLES: usize = 1000;

/// Whether ⟨Φ(x) − Φ(z), x − z⟩ ≤ 0 for all x and z. A witness is such a pair for which it is not.
///
/// It is decided for an affine game, and sampled for another. A dissipative game has a convex set of
/// equilibria, from which learning never moves away; it need not converge to them.
pub fn dissipativity(game: &mut impl ConvexGame<Set = Set>) -> Finding {
    if game.shape().is_dissipative {
        return Finding::Proved;
    }
    if let Some(finding) = TangentForm::new(game).and_then(|form| decide(game, &form)) {
        return finding;
    }
    let mut sampler = Sampler::new(game.sets(), 0);
    let mut shares = [1.0, 0.01].into_iter().cycle();
    Finding::search(samples_for(game, SAMPLES), || {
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
    Ok(Finding::search(samples_for(game, SAMPLES), || {
        let z = between(profile, &sampler.probe(), shares.next()?);
        let (gain, size) = push(game, &z, profile, &z);
        (gain > 1e-9 * size).then(|| vec![z])
    }))
}
