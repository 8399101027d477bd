//! The rest points of the replicator: the equilibria of the game restricted to each face.

use gamedyn_core::{ConvexGame, Domain, Game, Profile, Regularizer, sup_distance, sup_norm};
use gamedyn_geometry::Set;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::equilibrium::equilibrium_of;
use crate::face::{Face, Faces, Supports};
use crate::newton::Probe;
use crate::stability::{LARGEST_DIM, check_regularizers};
use crate::{AnalysisError, Linearization, Standing};

/// The most faces that are searched in an affine game, and in another.
const MOST_FACES: [usize; 2] = [70_000, 5_000];
/// Large games get fewer: the faces times the square of the dimension stay below this.
const MOST_WORK: usize = 2_000_000_000;
/// Up to this dimension the interior is searched even if the faces before it were too many.
const LARGEST_INTERIOR: usize = 500;
/// Newton's method starts from this many points in each face of a game that is not affine.
const STARTS: usize = 12;

/// A point at which the replicator rests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RestPoint {
    /// The point.
    pub profile: Profile,
    /// Whether it is also an equilibrium of the whole game.
    pub standing: Standing,
    /// 0 for an isolated point. Otherwise this is one point of a continuum of this dimension, an
    /// equilibrium if one was found in it, and the other fields speak of this point alone.
    /// If the game is not affine it may just be a multiple root.
    pub continuum: usize,
    /// What happens nearby.
    #[serde(flatten)]
    pub local: Linearization,
}

/// What a search for rest points found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RestPoints {
    /// The points, from the corners inwards.
    pub points: Vec<RestPoint>,
    /// Whether there are no others: the game is affine, and every face was searched.
    pub is_complete: bool,
    /// Whether every face was searched. Faces are taken by rising dimension, up to 70,000 of them
    /// in an affine game and 5,000 in another. The sphere of a ball never is.
    pub searched_all_faces: bool,
}

/// The rest points, with their stability under the replicator.
pub fn rest_points<G: ConvexGame<Set = Set> + Clone + Sync>(
    game: &G,
) -> Result<RestPoints, AnalysisError> {
    rest_points_under(game, &Vec::from_iter(game.sets().iter().map(Set::usual_regularizer)))
}

/// The rest points, with their stability under the flow of `regularizers`, one for each player.
pub fn rest_points_under<G, R>(game: &G, regularizers: &[R]) -> Result<RestPoints, AnalysisError>
where
    G: ConvexGame<Set = Set> + Clone + Sync,
    R: Regularizer + Sync,
{
    check_regularizers(game, regularizers)?;
    let (faces, is_affine, equilibrium) =
        (Faces::new(game.sets())?, game.shape().is_affine, equilibrium_of(game));
    let (chosen, has_all) = choose(&faces, game.layout().dim(), is_affine);
    let search = |probe: &mut Probe<G>, supports: &Supports| {
        let face = faces.face(supports);
        let points = probe.search(&face).into_iter().filter_map(|(point, continuum)| {
            let local = probe.linearize(&face, regularizers, &point)?;
            let standing = if local.invasion_rates.iter().all(|&rate| rate <= 0.0) {
                equilibrium
            } else {
                Standing::RestPoint
            };
            let profile = Profile::from_flat(game.layout(), point)?;
            let is_inside = game
                .sets()
                .iter()
                .zip(profile.strategies())
                .all(|(set, strategy)| set.contains(strategy, 1e-9));
            is_inside.then_some(RestPoint { profile, standing, continuum, local })
        });
        points.collect::<Vec<_>>()
    };
    let points = chosen
        .par_iter()
        .with_min_len(16)
        .map_init(|| Probe::new(game.clone()), search)
        .flatten_iter()
        .collect();
    let searched_all_faces = has_all && !faces.has_curved_set;
    Ok(RestPoints { points, is_complete: searched_all_faces && is_affine, searched_all_faces })
}

/// The faces to search, and whether that is all of them.
fn choose(faces: &Faces, dim: usize, is_affine: bool) -> (Vec<Supports>, bool) {
    let limit = MOST_FACES[usize::from(!is_affine)].min(MOST_WORK / (dim * dim).max(1));
    let mut chosen = Vec::new();
    if dim > LARGEST_DIM {
        return (chosen, false);
    }
    for extra in 0.. {
        match faces.list(extra, limit.saturating_sub(chosen.len())) {
            Some(level) if level.is_empty() => return (chosen, true),
            Some(level) => chosen.extend(level),
            None => break,
        }
    }
    chosen.extend((dim <= LARGEST_INTERIOR).then(|| faces.interior()));
    (chosen, false)
}

impl<G: Game> Probe<G> {
    /// The distinct isolated rest points inside `face`, and one point of any continuum.
    fn search(&mut self, face: &Face) -> Vec<(Vec<f64>, usize)> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut found: Vec<(Vec<f64>, usize)> = Vec::new();
        for attempt in 0..if self.is_affine || face.directions.is_empty() { 1 } else { STARTS } {
            let step = face.step(std::iter::repeat_with(|| random.random_range(-1.0..1.0)));
            let reach = Some(face.reach(&face.center, &step))
                .filter(|reach| reach.is_finite())
                .unwrap_or(attempt.pow(2) as f64);
            let length = 0.97 * reach * (attempt as f64 / (STARTS - 1) as f64).sqrt();
            let start = face.center.iter().zip(step).map(|(x, step)| x + length * step).collect();
            let Some((point, lack)) = self.settle(face, start) else { continue };
            let near =
                1e-6 * sup_norm(point.iter().chain(&face.center).copied()).max(f64::MIN_POSITIVE);
            if !found.iter().any(|(known, known_lack)| {
                (lack > 0 && *known_lack > 0) || sup_distance(known, &point) <= near
            }) {
                let has_choice = lack > 0 && self.is_affine && !face.exits.is_empty();
                let equilibrium = has_choice.then(|| self.find_equilibrium(face, &point));
                found.push((equilibrium.flatten().unwrap_or(point), lack));
            }
        }
        found
    }
}
