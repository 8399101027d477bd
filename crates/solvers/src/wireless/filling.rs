//! Water-filling on matrices. A user's best reply is the projection of Q − V⁻¹ on its spectrahedron.
//!
//! That form subtracts no nearly equal numbers at a high ratio of signal to noise. Budgets are 1 here.

use faer::c64;
use gamedyn_core::{Lanes, Layout, vectorized};
use gamedyn_geometry::hermitian::Eigen;

use super::small::{Batch, Small};

/// V is raised by this share of its trace before it is inverted. That changes no fixed point.
const RAISE: f64 = 1e-3;
/// Above this many antennas Jacobi's rotations are slow.
const SMALL: usize = 8;

/// Each user's matrices, in coordinates.
#[derive(Clone)]
pub(super) struct Users {
    pub layout: Layout,
    pub covariances: Vec<f64>,
    /// F with Q = FFᴴ, column by column. Its first `ranks` columns are all that are used.
    pub factors: Vec<c64>,
    pub ranks: Vec<usize>,
    pub gradients: Vec<f64>,
    /// The size w of each user's V, in whose units its aim is kept.
    pub weights: Vec<f64>,
    /// w·(Q − γV⁻¹).
    pub aims: Vec<f64>,
    /// The largest eigenvalue of each V.
    pub peaks: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// Sets the aim, for this step γ.
    Aim(f64),
    /// Sets the covariance and its factor to the projection of the aim.
    Project,
    /// Sets the peak.
    Peak,
}

/// Users with equally many antennas, who are worked on together.
pub(super) trait Team {
    fn run(&mut self, task: Task, users: &mut Users);
}

/// All users, in teams of one unless they may work `together`.
pub(super) fn teams(antennas: &Layout, together: bool) -> Vec<Box<dyn Team>> {
    let size = |user: usize| antennas.range(user).len();
    let (mut users, mut teams) =
        (Vec::from_iter(0..antennas.players()), Vec::<Box<dyn Team>>::new());
    if together {
        users.sort_by_key(|&user| size(user));
    }
    for members in
        users.chunk_by(|&a, &b| size(a) == size(b)).flat_map(|alike| alike.chunks(Lanes::COUNT))
    {
        match together && members.len() > 4 && size(members[0]) <= SMALL {
            true => teams.push(Box::new(Work::<Lanes>::new(members, size(members[0])))),
            false => members
                .iter()
                .for_each(|&user| teams.push(Box::new(Work::<f64>::new(&[user], size(user))))),
        }
    }
    teams
}

struct Work<T> {
    members: Vec<usize>,
    coordinates: Vec<T>,
    values: Vec<T>,
    matrix: Small<T>,
    vectors: Small<T>,
}

impl<T: Batch> Team for Work<T> {
    fn run(&mut self, task: Task, users: &mut Users) {
        vectorized(
            #[inline(always)]
            || {
                let mut weight = T::splat(1.0);
                weight
                    .lanes_mut()
                    .iter_mut()
                    .zip(&self.members)
                    .for_each(|(lane, &user)| *lane = users.weights[user]);
                match task {
                    Task::Aim(step) => self.aim(step, weight, users),
                    Task::Project => self.project(weight, users),
                    Task::Peak => {
                        self.load(&users.layout, &users.gradients, T::splat(1.0) / weight);
                        self.diagonalize(false);
                        let peak = weight * T::largest(&self.values);
                        self.members
                            .iter()
                            .zip(peak.lanes())
                            .for_each(|(&user, &peak)| users.peaks[user] = peak);
                    }
                }
            },
        );
    }
}

impl<T: Batch> Work<T> {
    fn new(members: &[usize], size: usize) -> Self {
        let zeros = |count| vec![T::splat(0.0); count];
        Self {
            members: members.to_vec(),
            coordinates: zeros(size * size),
            values: zeros(size),
            matrix: Small::new(size),
            vectors: Small::new(size),
        }
    }

    /// Sets the matrix to `factor` times the members' parts of `all`, and to 0 in the other lanes.
    #[inline(always)]
    fn load(&mut self, layout: &Layout, all: &[f64], factor: T) {
        self.coordinates.fill(T::splat(0.0));
        for (lane, &user) in self.members.iter().enumerate() {
            self.coordinates
                .iter_mut()
                .zip(&all[layout.range(user)])
                .for_each(|(to, from)| to.lanes_mut()[lane] = *from);
        }
        self.matrix.set(&self.coordinates, factor);
    }

    #[inline(always)]
    fn store(&mut self, layout: &Layout, all: &mut [f64]) {
        self.matrix.get(&mut self.coordinates);
        for (lane, &user) in self.members.iter().enumerate() {
            all[layout.range(user)]
                .iter_mut()
                .zip(&self.coordinates)
                .for_each(|(to, from)| *to = from.lanes()[lane]);
        }
    }

    #[inline(always)]
    fn diagonalize(&mut self, with_vectors: bool) {
        let size = self.matrix.size;
        if size <= SMALL {
            self.matrix.diagonalize(with_vectors.then_some(&mut self.vectors));
            return (0..size).for_each(|index| {
                self.values[index] = self.matrix.entries[index * size + index][0]
            });
        }
        self.matrix.get(&mut self.coordinates);
        let eigen =
            Eigen::new(&Vec::from_iter(self.coordinates.iter().map(|entry| entry.lanes()[0])));
        self.values = eigen.values.iter().copied().map(T::splat).collect();
        let entries = eigen.vectors.row_iter().flat_map(|row| row.iter());
        self.vectors.entries = entries.map(|entry| [entry.re, entry.im].map(T::splat)).collect();
    }

    #[inline(always)]
    fn aim(&mut self, step: f64, weight: T, users: &mut Users) {
        self.load(&users.layout, &users.gradients, T::splat(1.0) / weight);
        let (size, mut raise) = (self.matrix.size, T::splat(1e-30));
        for entry in self.matrix.entries.iter().step_by(size + 1) {
            raise = raise + T::splat(RAISE) * entry[0];
        }
        for entry in self.matrix.entries.iter_mut().step_by(size + 1) {
            entry[0] = entry[0] + raise;
        }
        self.matrix.invert();
        self.store(&users.layout, &mut users.aims);
        for &user in &self.members {
            let (own, weight) = (users.layout.range(user), users.weights[user]);
            let pairs = users.aims[own.clone()].iter_mut().zip(&users.covariances[own]);
            pairs.for_each(|(aim, covariance)| *aim = weight * covariance - step * *aim);
        }
    }

    #[inline(always)]
    fn project(&mut self, weight: T, users: &mut Users) {
        self.load(&users.layout, &users.aims, T::splat(1.0));
        self.diagonalize(true);
        let (size, top, zero) = (self.matrix.size, T::largest(&self.values), T::splat(0.0));
        for value in &mut self.values {
            *value = ((*value - top) / weight).larger(T::splat(-2.0));
        }
        // The level rises until it drops no more eigenvalues, which takes a pass for each at most.
        let mut level = T::splat(-1.0);
        for _ in 0..size {
            let (mut sum, mut count) = (T::splat(-1.0), zero);
            for &value in &self.values {
                let is_kept = value.zip(level, |value, level| f64::from(value > level));
                (sum, count) = (sum + is_kept * value, count + is_kept);
            }
            level = sum / count;
        }
        for (column, value) in self.values.iter_mut().enumerate() {
            *value = (*value - level).larger(zero).map(f64::sqrt);
            for entry in self.vectors.entries[column..].iter_mut().step_by(size) {
                *entry = [entry[0] * *value, entry[1] * *value];
            }
        }
        self.matrix.set_square_of(&self.vectors);
        self.store(&users.layout, &mut users.covariances);
        for (lane, &user) in self.members.iter().enumerate() {
            let (factor, mut rank) = (&mut users.factors[users.layout.range(user)], 0);
            for column in (0..size).filter(|&column| self.values[column].lanes()[lane] > 0.0) {
                for row in 0..size {
                    let [re, im] = &self.vectors.entries[row * size + column];
                    factor[rank * size + row] = c64::new(re.lanes()[lane], im.lanes()[lane]);
                }
                rank += 1;
            }
            users.ranks[user] = rank;
        }
    }
}
