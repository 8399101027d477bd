//! Starting from earlier routes. Each pair's demand is shared among those that still serve it.

use gamedyn_games::congestion::shortest::Router;
use gamedyn_games::congestion::{Route, RouteMatcher};
use rayon::prelude::*;

use super::RoadSolution;
use super::assignment::{Assignment, ClassRoutes};
use super::solution::{Packed, Routes};

pub(super) enum WarmStart<'a> {
    Solution(&'a RoadSolution),
    Routes(Box<dyn Iterator<Item = Route> + 'a>),
}

impl WarmStart<'_> {
    pub(super) fn fill(self, assignment: &mut Assignment) {
        match self {
            Self::Solution(RoadSolution { routes: Routes::Packed(packed), .. })
                if packed.game.network().has_routes_of(assignment.game.network()) =>
            {
                copy_routes(packed, assignment);
            }
            Self::Solution(solution) => match_routes(solution.routes(), assignment),
            Self::Routes(routes) => match_routes(routes, assignment),
        }
    }
}

/// Where the links are the same, the routes carry over in their compact form.
fn copy_routes(earlier: &Packed, assignment: &mut Assignment) {
    let network = assignment.game.network();
    let classes = assignment.classes.iter_mut().zip(assignment.game.traffic());
    for ((class, traffic), (old, old_traffic)) in
        classes.zip(earlier.classes.iter().zip(earlier.game.traffic()))
    {
        class.router = Router::with_segments(network, old.router.segments().clone());
        class.bundles.par_iter_mut().for_each(|bundle| {
            let pairs = &traffic.pairs()[bundle.batch.pairs()];
            let mut paths = Vec::new();
            for (index, pair) in pairs.iter().enumerate() {
                let [from, to] =
                    [pair.origin, pair.destination].map(|node| network.nodes()[node as usize]);
                let Some((home, old_index)) =
                    old_traffic.find(network, from, to).map(|pair| old.locate(pair))
                else {
                    continue;
                };
                for path in old.bundles[home].paths_of(old_index) {
                    let route = old.bundles[home].segments(path);
                    paths.push((index, bundle.store(route, old.router.segments(), path.flow)));
                }
            }
            bundle.replace_paths(paths, pairs);
        });
    }
}

fn match_routes(routes: impl Iterator<Item = Route>, assignment: &mut Assignment) {
    let game = assignment.game;
    let matcher = RouteMatcher::new(game.network());
    let locate = |route: Route| {
        let [from, to] = route.ends()?;
        let pair = game.traffic().get(route.class)?.find(game.network(), from, to)?;
        Some((route.class, pair, matcher.links(&route)?, route.flow))
    };
    let no_paths = |class: &ClassRoutes| vec![Vec::new(); class.bundles.len()];
    let mut found: Vec<_> = assignment.classes.iter().map(no_paths).collect();
    let mut routes = routes.filter(|route| route.flow.is_finite()).peekable();
    // A few thousand at a time keep the threads busy without listing all routes in full.
    while routes.peek().is_some() {
        let some: Vec<Route> = routes.by_ref().take(8192).collect();
        for (index, pair, mut links, flow) in
            some.into_par_iter().filter_map(locate).collect::<Vec<_>>()
        {
            let class = &mut assignment.classes[index];
            let (home, pair) = class.locate(pair);
            class.router.fold(&mut links);
            found[index][home]
                .push((pair, class.bundles[home].store(&links, class.router.segments(), flow)));
        }
    }
    for ((class, traffic), found) in assignment.classes.iter_mut().zip(game.traffic()).zip(found) {
        class.bundles.par_iter_mut().zip(found).for_each(|(bundle, paths)| {
            bundle.replace_paths(paths, &traffic.pairs()[bundle.batch.pairs()]);
        });
    }
}
