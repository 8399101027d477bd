//! Lemke and Howson's path of complementary pivots, for two players or one population.

use super::Candidate;
use super::polytope::Polytope;
use crate::stopping::Referee;

/// An equilibrium that `is_good`, if the `budget` of pivots finds one.
///
/// The paths from different actions differ greatly in length, so each is tried for a while in turn.
pub(super) fn search(
    polytopes: &[Polytope],
    budget: usize,
    referee: &Referee,
    mut is_good: impl FnMut(&[f64]) -> bool,
) -> Result<Candidate, usize> {
    let (mut open, mut allowed, mut iterations) = (starts(polytopes), 16, 0);
    while !open.is_empty() {
        let mut unfinished = Vec::new();
        for start in open {
            if iterations > budget {
                return Err(iterations);
            }
            let (pivots, end) = follow(polytopes, start, allowed, referee);
            iterations += pivots;
            match end {
                Some(weights) if is_good(&weights) => return Ok(Candidate { weights, iterations }),
                None if pivots == allowed => unfinished.push(start),
                _ => {}
            }
        }
        (open, allowed) = (unfinished, allowed.saturating_mul(4));
    }
    Err(iterations)
}

/// Each player, with each of its actions.
pub(super) fn starts(polytopes: &[Polytope]) -> Vec<[usize; 2]> {
    let of = |(player, polytope): (usize, &Polytope)| {
        (0..polytope.actions()).map(move |action| [player, action])
    };
    polytopes.iter().enumerate().flat_map(of).collect()
}

/// Follows the path on which one player's action need not be a best reply, for the pivots `allowed`.
/// Gives the pivots taken, and the weights at its end.
pub(super) fn follow(
    polytopes: &[Polytope],
    start: [usize; 2],
    allowed: usize,
    referee: &Referee,
) -> (usize, Option<Vec<f64>>) {
    let mut corners = Vec::from_iter(polytopes.iter().map(|each| each.corner(vec![], vec![])));
    let [mut player, mut entering] = start;
    for pivots in 1..=allowed {
        let is_late = pivots % 16 == 1 && referee.is_out_of_time();
        let Some(leaving) = corners[player].advance(entering).filter(|_| !is_late) else {
            return (pivots - 1, None);
        };
        // An action that leaves need no longer be a best reply, and a new best reply may be used.
        let other = (player + 1) % polytopes.len();
        let (label, complement) = match leaving.checked_sub(polytopes[player].actions()) {
            None => ([player, leaving], polytopes[other].actions() + leaving),
            Some(reply) => ([other, reply], reply),
        };
        if label == start {
            return (
                pivots,
                Some(corners.iter_mut().flat_map(|corner| corner.weights()).collect()),
            );
        }
        (player, entering) = (other, complement);
    }
    (allowed, None)
}
