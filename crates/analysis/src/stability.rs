//! What happens near a rest point.

use std::fmt;

use faer::{Mat, Side};
use gamedyn_core::{ConvexGame, Domain, Game, Norm, Profile, Regularizer, sup_norm};
use gamedyn_geometry::Set;
use serde::{Deserialize, Serialize};

use crate::AnalysisError;
use crate::face::{Direction, Face, Faces, restrict, subsets};
use crate::newton::Probe;

/// The most coordinates for which a Jacobian is formed.
pub(crate) const LARGEST_DIM: usize = 4000;
/// The most unused best replies for which evolutionary stability is decided.
const MOST_TIES: usize = 12;

/// What the eigenvalues say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stability {
    /// All have negative real parts: runs that start nearby converge to the point.
    Stable,
    /// Some are positive and some negative.
    Saddle,
    /// Some are positive and none negative.
    Unstable,
    /// None is positive but some are 0, as at a centre. The linear terms do not decide.
    Undecided,
}

impl fmt::Display for Stability {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Stable => "stable",
            Self::Saddle => "saddle",
            Self::Unstable => "unstable",
            Self::Undecided => "undecided",
        })
    }
}

/// A flow, linearised at a rest point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Linearization {
    /// The eigenvalues within the point's face, as `[re, im]`, the largest real part first.
    pub eigenvalues: Vec<[f64; 2]>,
    /// What each unused strategy would gain. For the replicator these are the other eigenvalues;
    /// for another steep regulariser their signs decide alike.
    pub invasion_rates: Vec<f64>,
    /// The verdict.
    pub stability: Stability,
    /// Whether ⟨Φ(z), z − x⟩ < 0 for all other z nearby: evolutionary stability. `None` if a game
    /// that is not affine is flat to first order, or if more than 12 unused strategies tie.
    pub is_evolutionarily_stable: Option<bool>,
}

/// Linearises the gradient flow of `regularizers`, one for each player, at a rest point.
pub fn linearize<G: ConvexGame<Set = Set> + Clone>(
    game: &G,
    regularizers: &[impl Regularizer],
    profile: &Profile,
) -> Result<Linearization, AnalysisError> {
    AnalysisError::check_profile(game, profile)?;
    check_regularizers(game, regularizers)?;
    if profile.flat().len() > LARGEST_DIM {
        return Err(AnalysisError::TooLarge(LARGEST_DIM));
    }
    if game.sets().iter().zip(profile.strategies()).any(|(set, own)| is_on_sphere(set, own)) {
        return Err(AnalysisError::OnSphere);
    }
    let faces = Faces::new(game.sets())?;
    let face = faces.face(&faces.locate(profile.flat(), 1e-9));
    Probe::new(game.clone())
        .linearize(&face, regularizers, profile.flat())
        .ok_or(AnalysisError::NotFinite)
}

fn is_on_sphere(set: &Set, point: &[f64]) -> bool {
    match set {
        Set::Ball(ball) => Norm::Euclidean.of(point) > (1.0 - 1e-6) * ball.radius(),
        Set::Product(product) => product.factors().any(|(set, own)| is_on_sphere(set, &point[own])),
        _ => false,
    }
}

pub(crate) fn check_regularizers(
    game: &impl Game,
    regularizers: &[impl Regularizer],
) -> Result<(), AnalysisError> {
    AnalysisError::check_sizes(
        "list of regularisers",
        game.layout(),
        regularizers.iter().map(|each| each.domain().dim()),
    )
}

impl<G: Game> Probe<G> {
    pub(crate) fn linearize(
        &mut self,
        face: &Face,
        regularizers: &[impl Regularizer],
        point: &[f64],
    ) -> Option<Linearization> {
        self.evaluate(point);
        let invasion_rates = self.invasion_rates(face, point)?;
        let eigenvalues = if face.directions.is_empty() {
            Vec::new()
        } else {
            self.eigenvalues(face, regularizers, point)?
        };
        let parts = || eigenvalues.iter().map(|[re, _]| re).chain(&invasion_rates);
        let stability = match (parts().any(|&re| re > 0.0), parts().any(|&re| re < 0.0)) {
            (true, true) => Stability::Saddle,
            (true, false) => Stability::Unstable,
            (false, _) if parts().any(|&re| re == 0.0) => Stability::Undecided,
            (false, _) => Stability::Stable,
        };
        let ties = Vec::from_iter(
            face.exits
                .iter()
                .zip(&invasion_rates)
                .filter(|(_, rate)| **rate == 0.0)
                .map(|(exit, _)| *exit),
        );
        let is_invaded = invasion_rates.iter().any(|&rate| rate > 0.0);
        let is_evolutionarily_stable =
            if is_invaded { Some(false) } else { self.repels_mutants(face, &ties, point) };
        Some(Linearization { eigenvalues, invasion_rates, stability, is_evolutionarily_stable })
    }

    /// Each exit's gain, rounded to 0 if it is within the error of its terms.
    fn invasion_rates(&mut self, face: &Face, point: &[f64]) -> Option<Vec<f64>> {
        let mut rates = Vec::from_iter(face.exits.iter().map(|exit| exit.dot(&self.payoffs)));
        let mut sizes = Vec::from_iter(face.exits.iter().map(|exit| exit.size(&self.payoffs)));
        if !face.directions.is_empty() {
            for (slopes, x) in
                self.jacobian(point).chunks(point.len()).zip(point).filter(|(_, x)| **x != 0.0)
            {
                sizes
                    .iter_mut()
                    .zip(&face.exits)
                    .for_each(|(size, exit)| *size += x.abs() * exit.size(slopes));
            }
        }
        rates
            .iter_mut()
            .zip(sizes)
            .filter(|(rate, size)| size.is_finite() && rate.abs() <= 1e-12 * size)
            .for_each(|(rate, _)| *rate = 0.0);
        (!rates.iter().any(|rate| rate.is_nan())).then_some(rates)
    }

    /// The eigenvalues of (∇²F)⁻¹·DΦ on the face, with parts that are within their error set to 0.
    fn eigenvalues(
        &mut self,
        face: &Face,
        regularizers: &[impl Regularizer],
        point: &[f64],
    ) -> Option<Vec<[f64; 2]>> {
        let (layout, count) = (self.game.layout().clone(), face.directions.len());
        let jacobian = self.jacobian(point);
        let mut is_moving = vec![false; point.len()];
        face.directions
            .iter()
            .flat_map(|direction| direction.entries())
            .for_each(|(index, _)| is_moving[index] = true);
        let (mut matrix, mut image, mut velocity) =
            (Mat::zeros(count, count), point.to_vec(), point.to_vec());
        let mut size = 0.0f64;
        for (column, direction) in face.directions.iter().enumerate() {
            direction.image(jacobian, &mut image);
            image
                .iter_mut()
                .zip(&is_moving)
                .filter(|(_, is_moving)| !**is_moving)
                .for_each(|(slope, _)| *slope = 0.0);
            for (regularizer, range) in regularizers.iter().zip(layout.ranges()) {
                regularizer.hessian_gradient(
                    &point[range.clone()],
                    &image[range.clone()],
                    &mut velocity[range],
                );
            }
            for (row, direction) in face.directions.iter().enumerate() {
                matrix[(row, column)] = velocity[direction.to?];
            }
            size = size.max(sup_norm(image.iter().zip(point).map(|(slope, x)| slope * x)));
        }
        let values = matrix.is_all_finite().then(|| matrix.eigenvalues().ok())??;
        // A repeated eigenvalue is only exact to the square root of the rounding error.
        let norm = matrix.norm_max();
        let mut values = Vec::from_iter(values.iter().map(|value| {
            let alike = values.iter().filter(|&other| (other - value).norm() < 1e-5 * norm).count();
            let error = if alike > 1 { 1e-7 } else { 1e-9 } * norm + 1e-14 * size;
            [value.re, value.im].map(|part| if part.abs() <= error { 0.0 } else { part })
        }));
        values.sort_by(|a, b| b[0].total_cmp(&a[0]).then(b[1].total_cmp(&a[1])));
        Some(values)
    }

    /// Whether ⟨u, DΦ·u⟩ < 0 on the cone of moves within the face and into the `ties`.
    ///
    /// By Kaplan's test it fails only along an eigenvector, for some subset of the ties, that moves
    /// into all of that subset.
    fn repels_mutants(&mut self, face: &Face, ties: &[Direction], point: &[f64]) -> Option<bool> {
        let free = face.directions.len();
        if free + ties.len() == 0 {
            return Some(true);
        }
        let (form, sizes) = restrict(self.jacobian(point), &[&face.directions[..], ties].concat());
        let error = 1e-9 * sup_norm(sizes);
        let mut highest = f64::NEG_INFINITY;
        let counts = usize::from(free == 0)..=ties.len();
        for subset in counts.flat_map(|count| subsets(ties.len(), count)).take(1 << MOST_TIES) {
            let kept = Vec::from_iter((0..free).chain(subset.iter().map(|tie| free + tie)));
            let part = Mat::from_fn(kept.len(), kept.len(), |i, j| {
                form[(kept[i], kept[j])] + form[(kept[j], kept[i])]
            });
            let eigen =
                part.is_all_finite().then(|| part.self_adjoint_eigen(Side::Lower).ok())??;
            for (&value, vector) in eigen.S().column_vector().iter().zip(eigen.U().col_iter()) {
                if [1.0, -1.0]
                    .iter()
                    .any(|sign| vector.iter().skip(free).all(|entry| sign * entry >= -1e-12))
                {
                    highest = highest.max(value);
                }
            }
            if highest > error || (self.is_affine && highest >= -error) {
                return Some(false);
            }
        }
        (highest < -error && ties.len() <= MOST_TIES).then_some(true)
    }
}
