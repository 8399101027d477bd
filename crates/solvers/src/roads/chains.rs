//! Links in series, which every exchange loads alike and so treats as one.

use gamedyn_games::congestion::CongestionGame;

/// The links whose time depends on their load, grouped into chains.
pub(super) struct Chains {
    /// What each link adds to an exchange.
    pub roles: Vec<Role>,
    /// The links of all chains, end to end.
    links: Vec<u32>,
    /// Where each chain's links start.
    first: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Role {
    /// The link's time if that is constant, and otherwise 0.
    pub constant: f64,
    /// The chain that this link stands for. Other members stand for none.
    pub chain: Option<u32>,
}

impl Chains {
    pub(super) fn new(game: &CongestionGame) -> Self {
        let network = game.network();
        let successors = successors(game);
        let mut has_predecessor = vec![false; successors.len()];
        successors.iter().flatten().for_each(|&link| has_predecessor[link as usize] = true);
        let role = Role { constant: 0.0, chain: None };
        let mut chains =
            Self { roles: vec![role; successors.len()], links: Vec::new(), first: vec![0] };
        // A ring of links that all have predecessors has no way in, so no route can use it.
        for (start, _) in
            network.usable_links().filter(|&(link, _)| !has_predecessor[link as usize])
        {
            let (chain, first) = (chains.len(), chains.links.len());
            for link in std::iter::successors(Some(start), |&link| successors[link as usize]) {
                match &network.links()[link as usize].latency {
                    latency if latency.is_constant() => {
                        chains.roles[link as usize].constant = latency.value(0.0)
                    }
                    _ => chains.links.push(link),
                }
            }
            if let Some(&leader) = chains.links.get(first) {
                chains.roles[leader as usize].chain = Some(chain as u32);
                chains.first.push(chains.links.len() as u32);
            }
        }
        chains
    }

    pub(super) fn len(&self) -> usize {
        self.first.len() - 1
    }

    pub(super) fn links(&self, chain: usize) -> &[u32] {
        &self.links[self.first[chain] as usize..self.first[chain + 1] as usize]
    }
}

/// For each link, the next one if a loop-free route has both of them or neither.
fn successors(game: &CongestionGame) -> Vec<Option<u32>> {
    let network = game.network();
    let mut is_junction = network.zones().to_vec();
    for pair in game.traffic().iter().flat_map(|traffic| traffic.pairs()) {
        is_junction[pair.origin as usize] = true;
        is_junction[pair.destination as usize] = true;
    }
    // Up to two links that leave each node and two that enter it, with their other ends.
    let mut around = vec![[[None; 2]; 2]; is_junction.len()];
    for (link, ends) in network.usable_links() {
        for (side, node) in ends.map(|node| node as usize).into_iter().enumerate() {
            match around[node][side].iter_mut().find(|slot| slot.is_none()) {
                Some(slot) => *slot = Some((link, ends[1 - side])),
                None => is_junction[node] = true,
            }
        }
    }
    let mut successors = vec![None; network.links().len()];
    for (sides, _) in around.into_iter().zip(is_junction).filter(|(_, is_junction)| !is_junction) {
        match sides {
            [[Some((exit, _)), None], [Some((entry, _)), None]] => {
                successors[entry as usize] = Some(exit)
            }
            [[Some(a), Some(b)], [Some(c), Some(d)]] if a.1 != b.1 => {
                let (from_a, from_b) = if c.1 == a.1 { (c, d) } else { (d, c) };
                if (from_a.1, from_b.1) == (a.1, b.1) {
                    successors[from_a.0 as usize] = Some(b.0);
                    successors[from_b.0 as usize] = Some(a.0);
                }
            }
            _ => {}
        }
    }
    successors
}
