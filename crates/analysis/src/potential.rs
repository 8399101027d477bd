//! Whether Φ is a gradient.

use gamedyn_core::{ConvexGame, Profile, dot};
use gamedyn_geometry::Set;

use crate::sampler::between;
use crate::tangent_form::{TangentForm, push, samples_for};
use crate::{Finding, Sampler};

const SAMPLES: usize = 200;

/// Whether Φ is the gradient of one function on the tangent space: an exact potential game.
///
/// That is so if DΦ is symmetric there, which is decided for an affine game and sampled for another.
/// A witness is a small triangle around which Φ does work. For weighted potentials of finite
/// games, see [`finite_potential`](crate::finite_potential).
pub fn has_potential(game: &mut impl ConvexGame<Set = Set>) -> Finding {
    if game.shape().has_potential {
        return Finding::Proved;
    }
    if let Some(form) = TangentForm::new(game) {
        let count = form.sizes.len();
        let is_twisted = |&(i, j): &(usize, usize)| {
            (form.matrix[(i, j)] - form.matrix[(j, i)]).abs()
                > 1e-10 * (form.sizes[i] + form.sizes[j])
        };
        let unit = |index: usize| Vec::from_iter((0..count).map(|other| f64::from(other == index)));
        return match (0..count).flat_map(|i| (0..i).map(move |j| (i, j))).find(is_twisted) {
            Some((i, j)) => Finding::Refuted { witness: form.witness(game, &[unit(i), unit(j)]) },
            None => Finding::Proved,
        };
    }
    let mut sampler = Sampler::new(game.sets(), 0);
    Finding::search(samples_for(game, SAMPLES), || {
        let corner = sampler.sample();
        let triangle = [
            corner.clone(),
            between(&corner, &sampler.sample(), 1e-3),
            between(&corner, &sampler.sample(), 1e-3),
        ];
        let (mut work, mut error) = (0.0, 0.0);
        for (from, to) in triangle.iter().zip(triangle.iter().cycle().skip(1)) {
            let [(first, size), (middle, _), (last, _)] =
                [0.0, 0.5, 1.0].map(|share| push(game, &between(from, to, share), from, to));
            // Simpson's rule, with its distance from the midpoint rule as a generous error.
            work += (first + 4.0 * middle + last) / 6.0;
            error += (first - 2.0 * middle + last).abs() + 1e-13 * size;
        }
        (work.abs() > error).then(|| triangle.to_vec())
    })
}

/// Samples whether each player's gradient of `potential` is a positive multiple of that player's Φ
/// on the tangent space. The multiple may vary. A witness is a profile at which it is not.
///
/// Such a function rises along every flow that is positively correlated with the payoffs.
pub fn check_potential(
    game: &mut impl ConvexGame<Set = Set>,
    mut potential: impl FnMut(&Profile) -> f64,
) -> Finding {
    const STEP: f64 = 1e-5;
    let (mut sampler, layout) = (Sampler::new(game.sets(), 0), game.layout().clone());
    let mut players = layout.ranges().collect::<Vec<_>>().into_iter().cycle();
    Finding::search(SAMPLES.max(layout.players()), || {
        let (point, own) = (sampler.sample(), players.next()?);
        let (mut slopes, mut gains, mut slope_error, mut gain_error) =
            ([0.0; 4], [0.0; 4], 0.0, 0.0);
        for (slope, gain) in slopes.iter_mut().zip(&mut gains) {
            let mut target = point.clone();
            target.flat_mut()[own.clone()].copy_from_slice(&sampler.sample().flat()[own.clone()]);
            let [here, near, far] =
                [0.0, STEP, 2.0 * STEP].map(|share| potential(&between(&point, &target, share)));
            let size;
            (*gain, size) = push(game, &point, &point, &target);
            *slope = (4.0 * (near - here) - (far - here)) / (2.0 * STEP);
            slope_error += (1e-14 * here.abs() + (far - 2.0 * near + here).abs()) / STEP;
            gain_error += 1e-13 * size;
        }
        let (slope_size, gain_size) = (dot(&slopes, &slopes).sqrt(), dot(&gains, &gains).sqrt());
        let agrees = match (slope_size > slope_error, gain_size > gain_error) {
            (true, true) => {
                let allowed = slope_error / slope_size + gain_error / gain_size;
                slopes
                    .iter()
                    .zip(gains)
                    .all(|(slope, gain)| (slope / slope_size - gain / gain_size).abs() <= allowed)
            }
            // Where Φ is too small to see the gradient may not be, but a W that ignores a player is wrong.
            (false, true) => slope_size > 0.0,
            (is_rising, false) => !is_rising,
        };
        (!agrees).then(|| vec![point])
    })
}
