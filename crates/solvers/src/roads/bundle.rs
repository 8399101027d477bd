//! The routes and route flows of one batch of origins.

use gamedyn_core::relative_gap;
use gamedyn_games::congestion::Pair;
use gamedyn_games::congestion::shortest::{Batch, Router, Segments, Trees};

/// A route, as a run of segments in its bundle's arena, and the vehicles on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Path {
    start: u32,
    len: u32,
    pub fingerprint: u64,
    pub flow: f64,
}

/// A route other than its pair's main one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alternative {
    /// The pair's position in the bundle.
    pub pair: u32,
    /// The position of its offer among those of the bundle.
    pub offer: u32,
    pub path: Path,
}

/// Sums over vehicles at the last search.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    /// What they would pay on cheapest routes.
    pub cheapest: f64,
    /// What they pay beyond that.
    pub excess: f64,
}

impl Totals {
    pub(super) fn gap(self) -> f64 {
        relative_gap(self.excess, self.cheapest)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Bundle {
    pub batch: Batch,
    /// Each pair's busiest route, or an empty one before the first search.
    pub mains: Vec<Path>,
    /// Ordered by pair.
    pub alternatives: Vec<Alternative>,
    arena: Vec<u32>,
    /// The entries of the arena that no route uses any more.
    garbage: usize,
}

impl Bundle {
    pub(super) fn new(batch: Batch) -> Self {
        let mains = vec![Path::default(); batch.targets().len()];
        Self { batch, mains, alternatives: Vec::new(), arena: Vec::new(), garbage: 0 }
    }

    #[inline]
    pub(super) fn segments(&self, path: &Path) -> &[u32] {
        &self.arena[path.start as usize..][..path.len as usize]
    }

    #[inline]
    pub(super) fn cost(&self, path: &Path, segment_costs: &[f64]) -> f64 {
        self.segments(path)
            .iter()
            .fold(0.0, |cost, &segment| cost + segment_costs[segment as usize])
    }

    /// Each route with its pair's position, pair by pair, the main one first.
    pub(super) fn paths(&self) -> impl Iterator<Item = (usize, &Path)> {
        let mut rest = &self.alternatives[..];
        self.mains.iter().enumerate().flat_map(move |(pair, main)| {
            let own = take_pair(&mut rest, pair).iter().map(|alternative| &alternative.path);
            std::iter::once(main).chain(own).map(move |path| (pair, path))
        })
    }

    /// The routes of one pair.
    pub(super) fn paths_of(&self, pair: usize) -> impl Iterator<Item = &Path> {
        let first =
            self.alternatives.partition_point(|alternative| (alternative.pair as usize) < pair);
        let own = take_pair(&mut &self.alternatives[first..], pair);
        std::iter::once(&self.mains[pair]).chain(own.iter().map(|alternative| &alternative.path))
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut Path> {
        self.mains
            .iter_mut()
            .chain(self.alternatives.iter_mut().map(|alternative| &mut alternative.path))
    }

    /// Adds each route's flow to its segments.
    pub(super) fn load(&self, flows: &mut [f64]) {
        for path in
            self.mains.iter().chain(self.alternatives.iter().map(|alternative| &alternative.path))
        {
            self.segments(path).iter().for_each(|&segment| flows[segment as usize] += path.flow);
        }
    }

    /// Stores `route` in the arena.
    pub(super) fn store(&mut self, route: &[u32], segments: &Segments, flow: f64) -> Path {
        let start = self.arena.len();
        self.arena.extend_from_slice(route);
        self.path_from(start, segments, flow)
    }

    #[inline]
    fn path_from(&self, start: usize, segments: &Segments, flow: f64) -> Path {
        let route = &self.arena[start..];
        Path {
            start: start as u32,
            len: route.len() as u32,
            fingerprint: segments.fingerprint(route),
            flow,
        }
    }

    /// Replaces all routes by `paths`: repeats are merged, and flows scaled to the pairs' demand.
    pub(super) fn replace_paths(&mut self, mut paths: Vec<(usize, Path)>, pairs: &[Pair]) {
        self.mains.fill(Path::default());
        self.alternatives.clear();
        paths.retain(|(_, path)| path.flow > 0.0);
        paths.sort_by_key(|(pair, path)| (*pair, path.fingerprint));
        for own in paths.chunk_by(|a, b| a.0 == b.0) {
            let (pair, largest) =
                (own[0].0, own.iter().map(|(_, path)| path.flow).fold(0.0, f64::max));
            let weigh = |paths: &[(usize, Path)]| {
                paths.iter().map(|(_, path)| path.flow / largest).sum::<f64>()
            };
            let total = weigh(own);
            for repeats in own.chunk_by(|a, b| a.1.fingerprint == b.1.fingerprint) {
                let share = weigh(repeats) / total;
                let path = Path { flow: share * pairs[pair].rate, ..repeats[0].1 };
                match self.mains[pair].len {
                    0 => self.mains[pair] = path,
                    _ => self.alternatives.push(Alternative { pair: pair as u32, offer: 0, path }),
                }
            }
        }
        self.settle(pairs);
    }

    /// Measures the routes against the cheapest ones, and gives each pair its cheapest.
    ///
    /// A pair with no route puts all its flow there. Otherwise no flow moves: the route is added
    /// empty, and only if it saves `margin` times the geometric mean of the pair's total cost and the
    /// average pair's. By Cauchy's inequality, what that hides is at most `margin` of the total.
    pub(super) fn search(
        &mut self,
        pairs: &[Pair],
        (router, segment_costs): (&Router, &[f64]),
        trees: &mut Trees,
        margin: f64,
    ) -> Totals {
        trees.grow(router, &self.batch);
        let known = std::mem::take(&mut self.alternatives);
        self.alternatives.reserve_exact(known.len() + known.len() / 8);
        let mut rest = &known[..];
        let cheapest = pairs
            .iter()
            .zip(self.batch.targets())
            .map(|(pair, &target)| pair.rate * trees.cost(target));
        let mut totals = Totals { cheapest: cheapest.sum(), excess: 0.0 };
        let worthwhile = margin * (totals.cheapest / pairs.len() as f64).sqrt();
        for (index, pair) in pairs.iter().enumerate() {
            let (target, main) = (self.batch.targets()[index], self.mains[index]);
            let cheapest = trees.cost(target);
            let mut best = self.cost(&main, segment_costs);

            totals.excess += main.flow * (best - cheapest);
            let own = take_pair(&mut rest, index);
            for alternative in own {
                let cost = self.cost(&alternative.path, segment_costs);
                totals.excess += alternative.path.flow * (cost - cheapest);
                if alternative.path.flow > 0.0 || cost - cheapest <= margin * cheapest {
                    best = best.min(cost);
                    self.alternatives.push(*alternative);
                } else {
                    self.garbage += alternative.path.len as usize;
                }
            }
            let start = self.arena.len();
            let is_worthwhile =
                pair.rate * (best - cheapest) > worthwhile * (pair.rate * cheapest).sqrt();
            if (is_worthwhile || main.len == 0)
                && trees.trace(router, target, &mut self.arena).is_some()
            {
                let path = self.path_from(start, router.segments(), 0.0);
                let is_same = |other: &Path| other.fingerprint == path.fingerprint;
                if main.len == 0 {
                    self.mains[index] = Path { flow: pair.rate, ..path };
                } else if is_same(&main) || own.iter().any(|alternative| is_same(&alternative.path))
                {
                    self.arena.truncate(start);
                } else {
                    self.alternatives.push(Alternative { pair: index as u32, offer: 0, path });
                }
            }
        }
        if 3 * self.garbage > self.arena.len() {
            self.compact(|segment| segment);
        }
        totals
    }

    /// Makes each pair's busiest route its main one, which takes up the others' rounding errors.
    pub(super) fn settle(&mut self, pairs: &[Pair]) {
        for own in self.alternatives.chunk_by_mut(|a, b| a.pair == b.pair) {
            let pair = own[0].pair as usize;
            let main = &mut self.mains[pair];
            let mut elsewhere = 0.0;
            for Alternative { path, .. } in own {
                if path.flow > main.flow {
                    std::mem::swap(path, main);
                }
                elsewhere += path.flow;
            }
            main.flow = pairs[pair].rate - elsewhere;
        }
    }

    /// Copies the routes into a fresh arena, under their segments' new numbers.
    pub(super) fn compact(&mut self, renumber: impl Fn(u32) -> u32) {
        let old = std::mem::take(&mut self.arena);
        let mut arena = Vec::with_capacity(old.len() - self.garbage);
        for path in self.paths_mut() {
            let route = &old[path.start as usize..][..path.len as usize];
            path.start = arena.len() as u32;
            arena.extend(route.iter().map(|&segment| renumber(segment)));
        }
        (self.arena, self.garbage) = (arena, 0);
    }
}

/// Splits the alternatives of `pair` off the front of `rest`.
#[inline]
fn take_pair<'a>(rest: &mut &'a [Alternative], pair: usize) -> &'a [Alternative] {
    let count = rest.iter().take_while(|alternative| alternative.pair as usize == pair).count();
    let own;
    (own, *rest) = rest.split_at(count);
    own
}
