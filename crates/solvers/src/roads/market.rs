//! From one class's routes to merged exchanges of flow, and back.

use std::mem::take;
use std::ops::Range;

use gamedyn_games::congestion::Traffic;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::assignment::ClassRoutes;
use super::balance::Exchange;
use super::bundle::{Alternative, Bundle, Path};
use super::chains::Chains;
use super::difference::{Comparer, Difference, Differences};

/// The most exchanges that enter in one round, which bounds the memory of the first rounds.
const MOST_NEW: usize = 400_000;

/// The exchanges of one round.
#[derive(Default)]
pub(super) struct Market {
    /// Each exchange's position, by its key.
    positions: FxHashMap<u64, u32>,
    listings: Vec<Listing>,
    /// Each bundle's offers.
    offers: Vec<Vec<Offer>>,
    /// For each bundle, the differences of the exchanges that it was the first to offer.
    differences: Vec<Differences>,
}

/// What the pairs of one bundle put into one exchange.
struct Offer {
    key: u64,
    room: [f64; 2],
    /// An alternative that makes this offer.
    witness: u32,
    /// The position of the exchange.
    exchange: u32,
}

/// What all pairs put into one exchange.
struct Listing {
    key: u64,
    /// The vehicles that can move backward and forward.
    room: [f64; 2],
    /// The first bundle to offer it, and the place among that bundle's differences.
    home: [u32; 2],
    /// An alternative of that bundle that makes the offer, or `None` if the exchange has to wait.
    witness: Option<u32>,
}

impl Market {
    /// The exchanges that `class` offers. Those of the `last` round keep their differences.
    pub(super) fn open(
        last: &Self,
        class: &mut ClassRoutes,
        traffic: &Traffic,
        chains: &Chains,
    ) -> Self {
        let offers = class.bundles.par_iter_mut().with_max_len(1).map(make_offers).collect();
        let mut market = Self { offers, ..Self::default() };
        let homes = market.merge_offers(last.len());
        if market.len() > MOST_NEW {
            market.postpone_smallest(last);
        }
        let comparer = || Comparer::new(class.router.segments(), traffic.surcharges(), chains);
        let compare = |comparer: &mut Comparer, (bundle, home): (&Bundle, Range<usize>)| {
            let mut differences = Differences::default();
            for listing in &market.listings[home] {
                differences.push(match (listing.witness, last.find(listing.key)) {
                    (None, _) => Difference::default(),
                    (_, Some(known)) => last.difference(known),
                    (Some(witness), None) => comparer.compare(routes(bundle, witness)),
                });
            }
            differences
        };
        market.differences = class
            .bundles
            .par_iter()
            .zip(homes)
            .with_max_len(2)
            .map_init(comparer, compare)
            .collect();
        market
    }

    /// Lists the exchanges, and gives the range of them that each bundle is the home of.
    fn merge_offers(&mut self, expected: usize) -> Vec<Range<usize>> {
        self.positions.reserve(expected);
        let bundles = (0..).zip(&mut self.offers).map(|(bundle, offers)| {
            let first = self.listings.len();
            for offer in offers {
                offer.exchange = *self.positions.entry(offer.key).or_insert_with(|| {
                    let home = [bundle, (self.listings.len() - first) as u32];
                    self.listings.push(Listing {
                        key: offer.key,
                        room: [0.0; 2],
                        home,
                        witness: Some(offer.witness),
                    });
                    self.listings.len() as u32 - 1
                });
                let room = &mut self.listings[offer.exchange as usize].room;
                *room = [room[0] + offer.room[0], room[1] + offer.room[1]];
            }
            first..self.listings.len()
        });
        bundles.collect()
    }

    fn postpone_smallest(&mut self, last: &Self) {
        let is_new = |listing: &&mut Listing| last.find(listing.key).is_none();
        let mut new: Vec<_> = self.listings.par_iter_mut().filter(is_new).collect();
        let size = |listing: &Listing| listing.room[0] + listing.room[1];
        if new.len() > MOST_NEW {
            new.select_nth_unstable_by(MOST_NEW, |a, b| size(b).total_cmp(&size(a)));
            new[MOST_NEW..].iter_mut().for_each(|listing| listing.witness = None);
        }
    }

    fn find(&self, key: u64) -> Option<&Listing> {
        let listing = &self.listings[*self.positions.get(&key)? as usize];
        listing.witness.and(Some(listing))
    }

    fn difference(&self, listing: &Listing) -> Difference<'_> {
        self.differences[listing.home[0] as usize].get(listing.home[1] as usize)
    }

    pub(super) fn len(&self) -> usize {
        self.listings.len()
    }

    /// The exchanges, with their bounds in cars.
    pub(super) fn exchanges(&self, traffic: &Traffic) -> impl Iterator<Item = Exchange<'_>> {
        let cars = traffic.car_equivalents();
        self.listings.iter().map(move |listing| {
            Exchange::new(
                self.difference(listing),
                [-cars * listing.room[0], cars * listing.room[1]],
            )
        })
    }

    /// Moves the same fraction of each pair's room in an exchange: forward if it is positive.
    pub(super) fn trade(&self, class: &mut ClassRoutes, traffic: &Traffic, fractions: &[f64]) {
        class.bundles.par_iter_mut().zip(&self.offers).for_each(|(bundle, offers)| {
            for own in bundle.alternatives.chunk_by_mut(|a, b| a.pair == b.pair) {
                let main = &mut bundle.mains[own[0].pair as usize];
                let share = take(&mut main.flow) / own.len() as f64;
                for Alternative { offer, path, .. } in own {
                    let forward = fractions[offers[*offer as usize].exchange as usize];
                    let onward = if key(main, path).1 { forward } else { -forward };
                    let moved = onward * if onward > 0.0 { share } else { path.flow };
                    path.flow += moved;
                    main.flow += share - moved;
                }
            }
            bundle.settle(&traffic.pairs()[bundle.batch.pairs()]);
        });
    }
}

/// The key of the exchange between two routes, and whether its forward move loads `alternative`.
///
/// The key depends only on the links in which they differ. Should two keys ever collide, one step
/// is wasted: loads and the gap are computed from the routes, not from the exchanges.
#[inline]
fn key(main: &Path, alternative: &Path) -> (u64, bool) {
    let difference = alternative.fingerprint.wrapping_sub(main.fingerprint) as i64;
    (difference.unsigned_abs(), difference >= 0)
}

/// The route that the exchange of `witness` loads by a forward move, and the one that it relieves.
fn routes(bundle: &Bundle, witness: u32) -> [&[u32]; 2] {
    let Alternative { pair, path, .. } = &bundle.alternatives[witness as usize];
    let main = &bundle.mains[*pair as usize];
    let paths = if key(main, path).1 { [path, main] } else { [main, path] };
    paths.map(|path| bundle.segments(path))
}

/// An alternative can give up its own flow, or take an equal share of the main route's.
///
/// Fixed shares turn each pair's simplex into a box, and boxes merge by adding their bounds.
fn make_offers(bundle: &mut Bundle) -> Vec<Offer> {
    let mut offers: Vec<Offer> = Vec::new();
    let mut positions =
        FxHashMap::with_capacity_and_hasher(bundle.alternatives.len() / 2, FxBuildHasher);
    let mut witness = 0;
    for own in bundle.alternatives.chunk_by_mut(|a, b| a.pair == b.pair) {
        let main = &bundle.mains[own[0].pair as usize];
        let share = main.flow / own.len() as f64;
        for alternative in own {
            let (key, is_forward) = key(main, &alternative.path);
            alternative.offer = *positions.entry(key).or_insert_with(|| {
                offers.push(Offer { key, room: [0.0; 2], witness, exchange: 0 });
                offers.len() as u32 - 1
            });
            let room = &mut offers[alternative.offer as usize].room;
            room[usize::from(is_forward)] += share;
            room[usize::from(!is_forward)] += alternative.path.flow;
            witness += 1;
        }
    }
    offers
}
