//! All extreme equilibria of a matrix game, from all vertices of its best-reply polytopes.

use gamedyn_core::vector::ones;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Listing;
use super::polytope::{Corner, Polytope, ZERO};
use crate::stopping::Referee;

/// The most bases of one polytope to visit. Random games reach it at about 17 actions each.
const MOST_BASES: usize = 1_000_000;

/// A set of a polytope's variables.
type Variables = u128;

/// The weights at each extreme equilibrium, and what they amount to. `None` if there are too many vertices.
pub(super) fn extreme_equilibria(
    polytopes: &[Polytope],
    referee: &Referee,
) -> Option<(Vec<Vec<f64>>, Listing)> {
    let count = polytopes[0].variables();
    if count >= Variables::BITS as usize {
        return None;
    }
    let all = (1 << count) - 1;
    let vertices: Vec<_> =
        polytopes.iter().map(|each| vertices(each, referee)).collect::<Option<_>>()?;
    let (first, last) = (&vertices[0], &vertices[vertices.len() - 1]);
    // The variables that must be 0 in the last polytope, given the `zeros` in the first.
    let own = polytopes[0].actions();
    let needed = |zeros: Variables| {
        let positive = !zeros & all;
        (positive >> own | positive << (count - own)) & all
    };
    let is_covered = |zeros: Variables, other: Variables| needed(zeros) & !other == 0;
    let dimension = (count - own) as u32;
    let degenerate =
        Vec::from_iter(last.keys().copied().filter(|zeros| zeros.count_ones() > dimension));
    let every = Vec::from_iter(last.keys().copied());
    let partners = |zeros: Variables| match polytopes.len() {
        1 => vec![zeros],
        _ if needed(zeros).count_ones() < dimension => every.clone(),
        _ => degenerate
            .iter()
            .copied()
            .chain(last.get_key_value(&needed(zeros)).map(|(key, _)| *key))
            .collect(),
    };
    let mut pairs = Vec::new();
    for &zeros in first.keys() {
        let matching = partners(zeros).into_iter().filter(|&other| is_covered(zeros, other));
        pairs.extend(matching.map(|other| [zeros, other]));
        if pairs.len() > MOST_BASES || referee.is_out_of_time() {
            return None;
        }
    }
    let is_joined = |a: &[Variables; 2], b: &[Variables; 2]| is_covered(a[0] & b[0], a[1] & b[1]);
    let has_continua = pairs.iter().enumerate().any(|(index, a)| {
        (a[0].count_ones() + a[1].count_ones()) as usize > count
            && pairs.iter().enumerate().any(|(other, b)| other != index && is_joined(a, b))
    });
    let weights = pairs.iter().map(|pair| {
        let sides = polytopes.iter().zip(&vertices).zip(pair);
        sides
            .flat_map(|((polytope, bases), zeros)| corner(polytope, bases[zeros]).weights())
            .collect()
    });
    Some((weights.collect(), if has_continua { Listing::Extreme } else { Listing::All }))
}

/// Each vertex but the origin: all its zeros, and the zeros of one of its bases.
fn vertices(polytope: &Polytope, referee: &Referee) -> Option<FxHashMap<Variables, Variables>> {
    let origin: Variables = (1 << polytope.actions()) - 1;
    let (mut seen, mut found) = (FxHashSet::from_iter([origin]), FxHashMap::default());
    let mut pending = vec![origin];
    while !pending.is_empty() {
        let batch = pending.split_off(pending.len().saturating_sub(1024));
        let visit = |&basis: &Variables| {
            let mut corner = corner(polytope, basis);
            let zeros = corner.values.iter().enumerate().filter(|(_, value)| **value <= ZERO);
            let zeros: Variables = zeros.map(|(variable, _)| 1 << variable).sum();
            let next = members(basis)
                .map(|entering| Some(basis ^ 1 << entering ^ 1 << corner.blocker(entering)?));
            Some((zeros, next.collect::<Option<Vec<Variables>>>()?))
        };
        let visits: Vec<_> = batch.par_iter().with_min_len(32).map(visit).collect::<Option<_>>()?;
        for (basis, (zeros, next)) in batch.into_iter().zip(visits) {
            found.entry(zeros).or_insert(basis);
            pending.extend(next.into_iter().filter(|&next| seen.insert(next)));
        }
        if seen.len() > MOST_BASES || referee.is_out_of_time() {
            return None;
        }
    }
    found.retain(|zeros, _| zeros & origin != origin);
    Some(found)
}

fn corner(polytope: &Polytope, zeros: Variables) -> Corner<'_> {
    let actions = polytope.actions();
    polytope.corner(
        members(zeros >> actions).collect(),
        members(!zeros & ((1 << actions) - 1)).collect(),
    )
}

fn members(set: Variables) -> impl Iterator<Item = usize> {
    ones(set as u64).chain(ones((set >> 64) as u64).map(|position| 64 + position))
}
