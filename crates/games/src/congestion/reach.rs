//! Which pairs a route joins.

use super::Network;

/// Answers most questions from two searches: a pair is joined if it can meet at one central node.
pub(super) struct Reach<'a> {
    zones: &'a [bool],
    forward: Adjacency,
    reaches_hub: Vec<bool>,
    reached_from_hub: Vec<bool>,
    last_search: Option<(u32, Vec<bool>)>,
}

impl<'a> Reach<'a> {
    pub(super) fn new(network: &'a Network) -> Self {
        let zones = network.zones();
        let (forward, backward) = (Adjacency::new(network, 0), Adjacency::new(network, 1));
        let crossings = (0..zones.len() as u32).filter(|&node| !zones[node as usize]);
        let hub =
            crossings.max_by_key(|&node| forward.of(node).count() * backward.of(node).count());
        Self {
            zones,
            reaches_hub: backward.search(hub, zones),
            reached_from_hub: forward.search(hub, zones),
            forward,
            last_search: None,
        }
    }

    /// Whether a route leads from `origin` to `destination`. Ask origin by origin.
    pub(super) fn joins(&mut self, origin: u32, destination: u32) -> bool {
        if self.reaches_hub[origin as usize] && self.reached_from_hub[destination as usize] {
            return true;
        }
        self.last_search.take_if(|(start, _)| *start != origin);
        let search = || (origin, self.forward.search(Some(origin), self.zones));
        self.last_search.get_or_insert_with(search).1[destination as usize]
    }
}

/// Each node's neighbours in one direction, as linked lists threaded through one array.
struct Adjacency {
    first: Vec<Option<u32>>,
    entries: Vec<(u32, Option<u32>)>,
}

impl Adjacency {
    /// Lists links under their start (`side` 0) or their end (`side` 1).
    fn new(network: &Network, side: usize) -> Self {
        let mut first = vec![None; network.nodes().len()];
        let entries = (0..)
            .zip(network.usable_links())
            .map(|(entry, (_, ends))| (ends[1 - side], first[ends[side] as usize].replace(entry)));
        Self { entries: entries.collect(), first }
    }

    fn of(&self, node: u32) -> impl Iterator<Item = u32> {
        let entry = |index: Option<u32>| index.map(|index| self.entries[index as usize]);
        std::iter::successors(entry(self.first[node as usize]), move |&(_, next)| entry(next))
            .map(|(neighbour, _)| neighbour)
    }

    fn search(&self, start: Option<u32>, zones: &[bool]) -> Vec<bool> {
        let mut reached = vec![false; self.first.len()];
        let mut pending = Vec::from_iter(start);
        while let Some(node) = pending.pop() {
            reached[node as usize] = true;
            for next in self.of(node) {
                if !std::mem::replace(&mut reached[next as usize], true) && !zones[next as usize] {
                    pending.push(next);
                }
            }
        }
        reached
    }
}
