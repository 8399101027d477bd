//! The state that all methods for a [`MimoGame`] share.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par, c64};
use gamedyn_core::vector::{scale, sum_by};
use gamedyn_core::{ConvexGame, Domain, Game, Layout, Profile, relative_gap, vectorized};
use gamedyn_games::wireless::{MimoGame, Receiver};

use super::filling::{Task, Team, Users, teams};

/// The channels, scaled so that all budgets are 1, and the users' covariances.
pub(super) struct Uplink {
    pub channels: Mat<c64>,
    pub antennas: Layout,
    pub users: Users,
    pub teams: Vec<Box<dyn Team>>,
    /// What was last [heard](Self::listen), and the channels whitened by it.
    pub receiver: Receiver,
    pub whitened: Mat<c64>,
    budgets: Vec<f64>,
}

impl Uplink {
    /// Each user spreads its power evenly. Users may work `together`, in vector lanes.
    pub(super) fn new(game: &MimoGame, together: bool) -> Self {
        let (antennas, layout) = (game.antennas().clone(), game.layout().clone());
        let budgets = Vec::from_iter(game.sets().iter().map(Domain::radius));
        let mut channels = game.channels().to_owned();
        for (own, budget) in antennas.ranges().zip(&budgets) {
            own.for_each(|column| {
                channels
                    .col_as_slice_mut(column)
                    .iter_mut()
                    .for_each(|entry| *entry *= budget.sqrt())
            });
        }
        let (zeros, ones) = (vec![0.0; layout.dim()], vec![1.0; budgets.len()]);
        let users = Users {
            covariances: zeros.clone(),
            factors: vec![c64::from(0.0); layout.dim()],
            ranks: vec![0; budgets.len()],
            gradients: zeros.clone(),
            weights: ones.clone(),
            aims: zeros,
            peaks: ones,
            layout,
        };
        let (teams, receiver) = (teams(&antennas, together), Receiver::new(Mat::new().as_ref()));
        let mut uplink = Self {
            whitened: channels.clone(),
            channels,
            antennas,
            users,
            teams,
            receiver,
            budgets,
        };
        uplink.spread();
        for (user, own) in uplink.users.layout.ranges().enumerate() {
            let diagonal =
                uplink.users.gradients[own].iter().step_by(uplink.antennas.range(user).len() + 1);
            uplink.users.weights[user] = diagonal.sum::<f64>().max(1e-300);
        }
        uplink
    }

    /// Spreads each user's power evenly, and listens.
    pub(super) fn spread(&mut self) {
        self.users.aims.fill(0.0);
        self.run(Task::Project);
        self.listen();
    }

    pub(super) fn run(&mut self, task: Task) {
        self.teams.iter_mut().for_each(|team| team.run(task, &mut self.users));
    }

    /// The factor of the covariance of `user`.
    pub(super) fn factor(&self, user: usize) -> MatRef<'_, c64> {
        factor(&self.users, &self.antennas, user)
    }

    /// Sets the receiver and the gradients to those of the covariances' factors.
    pub(super) fn listen(&mut self) {
        let mut filled = 0;
        for user in 0..self.budgets.len() {
            let factor = factor(&self.users, &self.antennas, user);
            multiply(
                columns(&self.channels, &self.antennas, user),
                factor,
                self.whitened.subcols_mut(filled, factor.ncols()),
            );
            filled += factor.ncols();
        }
        self.receiver = Receiver::new(self.whitened.subcols(0, filled));
        self.receiver.whiten(self.channels.as_ref(), self.whitened.as_mut());
        for (user, own) in self.users.layout.ranges().enumerate() {
            let channel = (&self.whitened, self.antennas.range(user));
            write_products(channel.clone(), channel, &mut self.users.gradients[own]);
        }
    }

    /// The gap at what was last heard.
    pub(super) fn gap(&mut self) -> f64 {
        self.run(Task::Peak);
        let Users { layout, covariances, gradients, peaks, .. } = &self.users;
        let gains = layout.ranges().zip(peaks).map(|(own, peak)| {
            (peak - sum_by([&covariances[own.clone()], &gradients[own]], |[q, v]| q * v)).abs()
        });
        relative_gap(gains.sum(), self.receiver.capacity().min(1.0))
    }

    /// The covariances, in the game's own units.
    pub(super) fn profile(&self) -> Profile {
        let mut profile = Profile::zeros(&self.users.layout);
        profile.flat_mut().copy_from_slice(&self.users.covariances);
        self.users
            .layout
            .ranges()
            .zip(&self.budgets)
            .for_each(|(own, &budget)| scale(&mut profile.flat_mut()[own], budget));
        profile
    }
}

fn factor<'a>(users: &'a Users, antennas: &Layout, user: usize) -> MatRef<'a, c64> {
    let (size, rank) = (antennas.range(user).len(), users.ranks[user]);
    MatRef::from_column_major_slice(
        &users.factors[users.layout.range(user)][..size * rank],
        size,
        rank,
    )
}

/// The columns of `user` in `all`.
pub(super) fn columns<'a>(all: &'a Mat<c64>, antennas: &Layout, user: usize) -> MatRef<'a, c64> {
    all.subcols(antennas.range(user).start, antennas.range(user).len())
}

pub(super) fn multiply(left: MatRef<c64>, right: MatRef<c64>, product: MatMut<c64>) {
    matmul(product, Accum::Replace, left, right, c64::from(1.0), Par::Seq);
}

/// Writes the coordinates of AᴴB, which must be Hermitian, from some columns of A and of B.
///
/// A library's product is several times slower on matrices this narrow.
pub(super) fn write_products(
    left: (&Mat<c64>, Range<usize>),
    right: (&Mat<c64>, Range<usize>),
    coordinates: &mut [f64],
) {
    let size = left.1.len();
    vectorized(
        #[inline(always)]
        || {
            for (i, row) in left.1.enumerate() {
                for (j, column) in right.1.clone().enumerate().skip(i) {
                    let product =
                        inner_product(left.0.col_as_slice(row), right.0.col_as_slice(column));
                    coordinates[j * size + i] = SQRT_2 * product.im;
                    coordinates[i * size + j] =
                        if i == j { product.re } else { SQRT_2 * product.re };
                }
            }
        },
    );
}

#[inline(always)]
fn inner_product(a: &[c64], b: &[c64]) -> c64 {
    let ((whole, rest), (other_whole, other_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let (mut direct, mut crossed) = ([0.0; 8], [0.0; 8]);
    for (a, b) in whole.iter().zip(other_whole) {
        let [a, b]: [&[f64; 8]; 2] = [a, b].map(bytemuck::cast_ref);
        for part in 0..8 {
            direct[part] += a[part] * b[part];
            crossed[part] += a[part] * b[part ^ 1];
        }
    }
    let [direct, crossed] = std::hint::black_box([direct, crossed])
        .map(|[a, b, c, d, e, f, g, h]| [(a + e) + (c + g), (b + f) + (d + h)]);
    let sum = c64::new(direct[0] + direct[1], crossed[0] - crossed[1]);
    rest.iter().zip(other_rest).fold(sum, |sum, (a, b)| sum + a.conj() * b)
}
