//! The power game by an active-set method, which is exact after finitely many steps.
//!
//! A user with the water level L fills a channel of gain g up to the total T = gL. Some equilibrium's links
//! between users and channels form a forest, and on a tree these equations have a closed form.

use gamedyn_core::vector::first_largest;
use gamedyn_core::{Columns, Real, vectorized};

use crate::stopping::Referee;

/// A user's use of a channel. Users are the first nodes, and channels the rest.
#[derive(Clone, Copy)]
struct Link {
    user: usize,
    channel: usize,
    gain: f64,
    reciprocal: f64,
    share: f64,
}

/// A node of the tree at hand, after its parent.
#[derive(Clone, Copy, Default)]
struct Visit {
    node: usize,
    parent: usize,
    link: usize,
    /// The inverse of its level or total, up to the tree's common factor.
    price: f64,
    /// What it has left to spend, or to receive, in units of shares over levels.
    balance: f64,
    /// Its link's share at the tree's optimum.
    target: f64,
}

struct Forest {
    users: usize,
    links: Vec<Link>,
    unused_links: Vec<usize>,
    adjacent: Vec<Vec<usize>>,
    /// Each user's level, and then each channel's total of noise and signals.
    levels: Vec<f64>,
    tree: Vec<Visit>,
}

/// Each user's shares of its budget, and the number of links that were added.
///
/// `gain(user, channel)` is the ratio of signal to noise if the user's whole budget goes there.
pub(super) fn solve(
    [users, channels]: [usize; 2],
    gain: impl Fn(usize, usize) -> f64,
    referee: &Referee,
) -> (Vec<f64>, usize) {
    let (gains, nodes) = (Columns::from_fn(users, channels, &gain), users + channels);
    let mut levels = vec![1.0; nodes];
    levels[..users].fill(0.0);
    let mut forest = Forest {
        users,
        links: vec![],
        unused_links: vec![],
        adjacent: vec![vec![]; nodes],
        levels,
        tree: vec![],
    };
    let (mut shares, mut offers) = (vec![0.0; users * channels], vec![0.0; users.max(channels)]);
    for user in 0..users {
        let offers = &mut offers[..channels];
        (0..channels).for_each(|channel| {
            offers[channel] = gain(user, channel) / forest.levels[users + channel]
        });
        match first_largest(offers) {
            best if offers[best] > 1e-200 => {
                forest.add(user, users + best, gain(user, best), 1.0);
                forest.settle(users + best);
            }
            // It cannot be heard, so any split will do.
            _ => shares[user * channels..][..channels].fill(1.0 / channels as f64),
        }
    }
    let (mut added, offers) = (0, &mut offers[..users]);
    // Small gains wait, since larger ones often make them moot.
    let mut margin = 0.3f64;
    while added < 1000 * nodes && !referee.is_out_of_time() {
        let mut largest = 0.0f64;
        for channel in 0..channels {
            let (column, total) = (gains.column(channel), forest.levels[users + channel]);
            let best = vectorized(
                #[inline(always)]
                || {
                    offers
                        .iter_mut()
                        .zip(column.iter().zip(&forest.levels))
                        .for_each(|(offer, (g, level))| *offer = g * level);
                    f64::largest(offers)
                },
            );
            largest = largest.max(best / total - 1.0);
            if best > total * (1.0 + margin) {
                let user = first_largest(offers);
                forest.admit(user, users + channel, column[user]);
                added += 1;
            }
        }
        if largest <= 1e-14 {
            break;
        }
        margin = (0.3 * largest).clamp(0.9e-14, margin);
    }
    for link in forest.adjacent[..users].iter().flatten().map(|&link| forest.links[link]) {
        shares[link.user * channels + link.channel - users] = link.share;
    }
    (shares, added)
}

impl Forest {
    fn add(&mut self, user: usize, channel: usize, gain: f64, share: f64) {
        let link = Link { user, channel, gain, reciprocal: 1.0 / gain, share };
        let index = self.unused_links.pop().unwrap_or(self.links.len());
        self.links.resize(self.links.len().max(index + 1), link);
        self.links[index] = link;
        [user, channel].into_iter().for_each(|node| self.adjacent[node].push(index));
    }

    fn remove(&mut self, index: usize) {
        let Link { user, channel, .. } = self.links[index];
        [user, channel]
            .into_iter()
            .for_each(|node| self.adjacent[node].retain(|&link| link != index));
        self.unused_links.push(index);
    }

    /// Lists the tree of the channel `root`.
    fn explore(&mut self, root: usize) {
        self.tree.clear();
        self.tree.push(Visit { node: root, link: usize::MAX, price: 1.0, ..Visit::default() });
        let mut parent = 0;
        while let Some(&Visit { node, link: above, price, .. }) = self.tree.get(parent) {
            for &link in self.adjacent[node].iter().filter(|&&link| link != above) {
                let Link { user, channel, gain, reciprocal, .. } = self.links[link];
                let (node, price) =
                    if node == user { (channel, price * reciprocal) } else { (user, price * gain) };
                self.tree.push(Visit { node, parent, link, price, ..Visit::default() });
            }
            parent += 1;
        }
    }

    /// Lets `user` into `channel`. If that closes a cycle, power moves round it until another link empties.
    fn admit(&mut self, user: usize, channel: usize, gain: f64) {
        self.explore(channel);
        let mut share = 0.0;
        if let Some(place) = self.tree.iter().position(|visit| visit.node == user) {
            let above = |&place: &usize| Some(self.tree[place].parent).filter(|&parent| parent > 0);
            let path = Vec::from_iter(
                std::iter::successors(Some(place), above).map(|place| self.tree[place]),
            );
            // Each user on the path takes from its link towards the root, and gives to the link before that.
            let worth = |visit: &Visit| self.links[visit.link].share * visit.price;
            let least = path
                .iter()
                .step_by(2)
                .min_by(|a, b| worth(a).total_cmp(&worth(b)))
                .unwrap_or(&path[0]);
            let (moved, emptied) = (worth(least), least.link);
            for (step, visit) in path.iter().enumerate() {
                let change = moved / path[step.next_multiple_of(2)].price;
                let link = &mut self.links[visit.link];
                link.share = (link.share + if step % 2 == 0 { -change } else { change }).max(0.0);
            }
            share = moved / path[0].price;
            self.remove(emptied);
        }
        self.add(user, channel, gain, share);
        self.settle(channel);
    }

    /// Moves the tree of the channel `root` to its optimum. Links that empty on the way split it.
    fn settle(&mut self, root: usize) {
        let mut roots = vec![root];
        while let Some(root) = roots.pop() {
            self.explore(root);
            let Some((length, blocked)) = self.aim() else { continue };
            for visit in &self.tree[1..] {
                let share = &mut self.links[visit.link].share;
                *share = (*share + length * (visit.target - *share)).max(0.0);
            }
            let Link { user, channel, .. } = self.links[blocked];
            self.remove(blocked);
            roots.push(channel);
            roots.extend(self.adjacent[user].first().map(|&link| self.links[link].channel));
        }
    }

    /// Finds the tree's optimum, and moves there if no share is negative. Otherwise it gives how far it can
    /// go, and the link that empties then.
    fn aim(&mut self) -> Option<(f64, usize)> {
        let channels = self.tree.iter().filter(|visit| visit.node >= self.users).count();
        // Users spend Σ1/L, and channels take Σ(1 − 1/T).
        let factor = channels as f64 / self.tree.iter().map(|visit| visit.price).sum::<f64>();
        let mut blocked = None::<(f64, usize)>;
        for place in (1..self.tree.len()).rev() {
            let Visit { node, parent, link, price, balance, .. } = self.tree[place];
            let (flow, user) = match node < self.users {
                true => (factor * price - balance, place),
                false => ((1.0 - factor * price) - balance, parent),
            };
            self.tree[parent].balance += flow;
            let (target, share) = (flow / (factor * self.tree[user].price), self.links[link].share);
            self.tree[place].target = target;
            if target < 0.0 && blocked.is_none_or(|(length, _)| share < length * (share - target)) {
                blocked = Some((share / (share - target), link));
            }
        }
        if blocked.is_none() {
            self.tree
                .iter()
                .for_each(|visit| self.levels[visit.node] = 1.0 / (factor * visit.price));
            self.tree[1..].iter().for_each(|visit| self.links[visit.link].share = visit.target);
        }
        blocked
    }
}
