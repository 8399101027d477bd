//! Where two routes differ.

use gamedyn_games::congestion::shortest::Segments;

use super::chains::Chains;

/// The chains that moving flow from one route to another loads and relieves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Difference<'a> {
    /// The loaded chains and the relieved ones.
    pub sides: [&'a [u32]; 2],
    /// The part of the difference in cost that does not depend on the loads.
    pub offset: f64,
}

/// Differences end to end in memory, in the order in which a sweep reads them.
#[derive(Default)]
pub(super) struct Differences {
    chains: Vec<u32>,
    /// Where each one's sides start and end, and its offset.
    entries: Vec<([u32; 3], f64)>,
}

impl Differences {
    pub(super) fn push(&mut self, Difference { sides, offset }: Difference) {
        let start = self.chains.len() as u32;
        let [middle, end] = sides.map(|side| {
            self.chains.extend_from_slice(side);
            self.chains.len() as u32
        });
        self.entries.push(([start, middle, end], offset));
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Difference<'_> {
        let (marks, offset) = self.entries[index];
        let [start, middle, end] = marks.map(|mark| mark as usize);
        Difference { sides: [&self.chains[start..middle], &self.chains[middle..end]], offset }
    }
}

/// Finds the differences between routes of one class.
pub(super) struct Comparer<'a> {
    segments: &'a Segments,
    surcharges: &'a [f64],
    chains: &'a Chains,
    sides: [Vec<u32>; 2],
    /// For each link, its uses by the first route less those by the second. All 0 between calls.
    uses: Vec<i32>,
    found: Vec<u32>,
}

impl<'a> Comparer<'a> {
    pub(super) fn new(segments: &'a Segments, surcharges: &'a [f64], chains: &'a Chains) -> Self {
        let uses = vec![0; surcharges.len()];
        Self { segments, surcharges, chains, sides: Default::default(), uses, found: Vec::new() }
    }

    /// The effect of moving flow to the first of `routes` from the second.
    pub(super) fn compare(&mut self, mut routes: [&[u32]; 2]) -> Difference<'_> {
        let is_same =
            |a: u32, b: u32| self.segments.fingerprint(&[a]) == self.segments.fingerprint(&[b]);
        while let [[a, first @ ..], [b, second @ ..]] = routes
            && is_same(*a, *b)
        {
            routes = [first, second];
        }
        while let [[first @ .., a], [second @ .., b]] = routes
            && is_same(*a, *b)
        {
            routes = [first, second];
        }
        for ((side, route), sign) in self.sides.iter_mut().zip(routes).zip([1, -1]) {
            side.clear();
            self.segments.expand(route, side);
            side.iter().for_each(|&link| self.uses[link as usize] += sign);
        }
        self.found.resize(self.sides[0].len() + self.sides[1].len(), 0);
        let (mut count, mut loaded, mut offset) = (0, 0, 0.0);
        for (side, sign) in self.sides.iter().zip([1, -1]) {
            loaded = count;
            for link in side.iter().map(|&link| link as usize) {
                if self.uses[link] * sign > 0 {
                    self.uses[link] -= sign;
                    let role = self.chains.roles[link];
                    offset += f64::from(sign) * (self.surcharges[link] + role.constant);
                    // Always writing, and only sometimes counting, spares a branch that follows no pattern.
                    self.found[count] = role.chain.unwrap_or(0);
                    count += usize::from(role.chain.is_some());
                }
            }
        }
        Difference { sides: self.found[..count].split_at(loaded).into(), offset }
    }
}
