//! Where links of no cost form a cycle, a way around it ties with the route that skips it.

use super::Segments;
use crate::congestion::Network;

/// A link this much cheaper than the dearest one can vanish in a route's rounding error.
const NEGLIGIBLE: f64 = 1e-12;

/// For each segment, its links that may be part of a loop. Empty if none may, as is usual.
#[derive(Clone, Debug, Default)]
pub(super) struct Suspects(Vec<f64>);

impl Suspects {
    pub(super) fn new(network: &Network, costs: &[f64], segments: &Segments) -> Self {
        let hierarchy = network.hierarchy();
        let usable = || hierarchy.link_arcs.iter().map(|&[link, _]| link as usize);
        let free = NEGLIGIBLE * usable().map(|link| costs[link]).fold(0.0, f64::max);
        let is_passed =
            |&link: &usize| network.ends()[link].iter().all(|&node| hierarchy.is_passable(node));
        let mut arcs: Vec<_> = (usable().filter(|&link| costs[link] <= free).filter(is_passed))
            .map(|link| (network.ends()[link], link))
            .collect();
        keep_cycles(&mut arcs, network.nodes().len());
        let mut counts = Vec::new();
        if !arcs.is_empty() {
            counts.resize(costs.len(), 0.0);
            arcs.iter().for_each(|&(_, link)| counts[link] = 1.0);
            segments.add_up(&mut counts);
        }
        Self(counts)
    }

    /// Cuts the loops out of the segments in `route` from `start` on.
    #[inline]
    pub(super) fn remove_loops(
        &self,
        network: &Network,
        segments: &Segments,
        route: &mut Vec<u32>,
        start: usize,
    ) {
        let count = |segment: &u32| self.0[*segment as usize];
        if self.0.is_empty() || route[start..].iter().map(count).sum::<f64>() < 2.0 {
            return;
        }
        let mut links = Vec::new();
        segments.expand(&route[start..], &mut links);
        let ends = |link: u32| network.ends()[link as usize];
        let mut kept = 0;
        for next in 0..links.len() {
            links[kept] = links[next];
            let run = links[..=kept].iter().rev().take_while(|link| count(link) > 0.0);
            let closed =
                run.map(|&link| ends(link)[0]).position(|tail| tail == ends(links[kept])[1]);
            kept = closed.map_or(kept + 1, |back| kept - back);
        }
        if kept < links.len() {
            route.splice(start.., links[..kept].iter().copied());
        }
    }
}

/// Keeps the arcs that lie on or after a cycle, by Kahn's peeling.
fn keep_cycles(arcs: &mut Vec<([u32; 2], usize)>, nodes: usize) {
    arcs.sort_unstable();
    let mut entering = vec![0u32; nodes];
    arcs.iter().for_each(|&([_, head], _)| entering[head as usize] += 1);
    let mut peeled: Vec<_> =
        arcs.iter().filter(|([tail, _], _)| entering[*tail as usize] == 0).collect();
    while let Some(&([_, head], _)) = peeled.pop() {
        entering[head as usize] -= 1;
        if entering[head as usize] == 0 {
            let onward = &arcs[arcs.partition_point(|([tail, _], _)| *tail < head)..];
            peeled.extend(onward.iter().take_while(|([tail, _], _)| *tail == head));
        }
    }
    arcs.retain(|([tail, _], _)| entering[*tail as usize] > 0);
}
