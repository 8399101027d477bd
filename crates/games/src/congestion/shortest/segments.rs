use rustc_hash::FxHashMap;

use super::NONE;

/// Runs of links that routes share. A segment is a link, or two earlier segments end to end.
///
/// Segment `i` is link `i` for each link of the network. A segment's links never change, so
/// the costs of all segments, and the link flows under all routes, each take one pass.
#[derive(Clone, Debug)]
pub struct Segments {
    links: usize,
    halves: Vec<[u32; 2]>,
    fingerprints: Vec<u64>,
}

impl Segments {
    pub(super) fn new(links: usize) -> Self {
        Self { links, halves: Vec::new(), fingerprints: (0..links as u64).map(scramble).collect() }
    }

    /// The number of segments, links included.
    pub fn count(&self) -> usize {
        self.fingerprints.len()
    }

    /// The wrapping sum of a pseudo-random number for each link of `route`.
    ///
    /// It does not depend on how the route is cut into segments, and in the difference of two
    /// fingerprints the links that two routes share cancel.
    #[inline]
    pub fn fingerprint(&self, route: &[u32]) -> u64 {
        route.iter().fold(0, |sum, &segment| sum.wrapping_add(self.fingerprints[segment as usize]))
    }

    /// Appends the links of `route` to `links`, in order.
    pub fn expand(&self, route: &[u32], links: &mut Vec<u32>) {
        for &segment in route {
            let mut rest = segment;
            while let Some([first, second]) = self.halves(rest) {
                if (first as usize) < self.links {
                    links.push(first);
                } else {
                    self.expand(&[first], links);
                }
                rest = second;
            }
            links.push(rest);
        }
    }

    /// Extends the links' `costs` to all segments.
    pub fn add_up(&self, costs: &mut Vec<f64>) {
        costs.resize(self.count(), 0.0);
        for (index, &[first, second]) in self.halves.iter().enumerate() {
            costs[self.links + index] = costs[first as usize] + costs[second as usize];
        }
    }

    /// Turns `flows` on all segments into flows on links.
    pub fn spread(&self, flows: &mut Vec<f64>) {
        for (index, &[first, second]) in self.halves.iter().enumerate().rev() {
            let flow = flows[self.links + index];
            flows[first as usize] += flow;
            flows[second as usize] += flow;
        }
        flows.truncate(self.links);
    }

    #[inline]
    pub(super) fn halves(&self, segment: u32) -> Option<[u32; 2]> {
        self.halves.get((segment as usize).wrapping_sub(self.links)).copied()
    }

    pub(super) fn join(&mut self, halves: [u32; 2]) -> u32 {
        self.halves.push(halves);
        self.fingerprints.push(self.fingerprint(&halves));
        self.count() as u32 - 1
    }

    /// Like `join`, but keeps `last` if it has the same halves.
    #[inline]
    pub(super) fn join_unless(&mut self, halves: [u32; 2], last: u32) -> u32 {
        if self.halves(last) == Some(halves) { last } else { self.join(halves) }
    }

    /// Like `join`, but reuses a segment that `known` has seen.
    pub(super) fn join_once(
        &mut self,
        halves: [u32; 2],
        known: &mut FxHashMap<[u32; 2], u32>,
    ) -> u32 {
        *known.entry(halves).or_insert_with(|| self.join(halves))
    }

    /// Drops the segments that are no part of a `used` one, and gives every segment's new number.
    pub(super) fn retain(&mut self, mut used: Vec<bool>) -> Vec<u32> {
        for (index, halves) in self.halves.iter().enumerate().rev() {
            halves.iter().for_each(|&half| used[half as usize] |= used[self.links + index]);
        }
        let mut numbers: Vec<u32> = (0..self.links as u32).collect();
        self.fingerprints.truncate(self.links);
        for (halves, &used) in std::mem::take(&mut self.halves).into_iter().zip(&used[self.links..])
        {
            numbers.push(if used {
                self.join(halves.map(|half| numbers[half as usize]))
            } else {
                NONE
            });
        }
        numbers
    }
}

/// The output function of the SplitMix64 generator.
fn scramble(seed: u64) -> u64 {
    let mut bits = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
