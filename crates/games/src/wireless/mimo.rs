use std::sync::Arc;

use faer::{Mat, MatRef, Par, Side, c64};
use gamedyn_core::{ConvexGame, Domain, Game, Layout, Potential, Profile, Shape};
use gamedyn_geometry::hermitian::{self, Eigen};
use gamedyn_geometry::{Set, Spectrahedron};

use super::{Rates, Receiver, Wireless, check_loudness, check_positive, check_profile};
use crate::GameError;

/// Users with several antennas, who each choose the covariance Qₖ of their signal.
///
/// With S = I + ΣHₖQₖHₖᴴ the sum capacity is ln det S, a user's rate is ln det S − ln det(S − HₖQₖHₖᴴ), and
/// its gradient is HₖᴴS⁻¹Hₖ. A profile holds the Qₖ in [coordinates](gamedyn_geometry::hermitian).
#[derive(Clone, Debug)]
pub struct MimoGame {
    /// All users' channels, side by side.
    channels: Arc<Mat<c64>>,
    antennas: Layout,
    layout: Layout,
    sets: Arc<[Set]>,
}

impl MimoGame {
    /// The game with unit white noise. Each user has one of the `budgets` and one of the `channels`, with a
    /// row for each receiving antenna and a column for each of its own.
    pub fn new(channels: &[Mat<c64>], budgets: &[f64]) -> Result<Self, GameError> {
        let receive = channels.first().map_or(0, Mat::nrows);
        if receive == 0 || channels.iter().any(|channel| channel.ncols() == 0) {
            return Err(GameError::Empty);
        }
        if receive > 10_000 {
            return Err(GameError::Parameter {
                name: "number of receiving antennas, which is at most 10,000,",
                value: receive as f64,
            });
        }
        GameError::check_length("budgets, one for each user", channels.len(), budgets.len())?;
        check_positive("budget", budgets)?;
        let antennas = Layout::new(channels.iter().map(Mat::ncols));
        let (mut all, mut sets) = (Mat::zeros(receive, antennas.dim()), Vec::new());
        for ((channel, own), &budget) in channels.iter().zip(antennas.ranges()).zip(budgets) {
            GameError::check_length(
                "rows, one for each receiving antenna, in every channel",
                receive,
                channel.nrows(),
            )?;
            all.subcols_mut(own.start, own.len()).copy_from(channel);
            sets.push(Spectrahedron::new(own.len(), budget)?.into());
        }
        let layout = Layout::new(antennas.ranges().map(|own| own.len().pow(2)));
        Self { channels: Arc::new(all), antennas, layout, sets: sets.into() }.checked()
    }

    /// The game with noise of this `covariance` in place of unit noise. The channels are whitened by it.
    pub fn with_noise(self, covariance: MatRef<c64>) -> Result<Self, GameError> {
        for found in [covariance.nrows(), covariance.ncols()] {
            GameError::check_length(
                "rows and columns in the noise's covariance",
                self.channels.nrows(),
                found,
            )?;
        }
        let is_hermitian =
            (covariance - covariance.adjoint()).norm_max() <= 1e-9 * covariance.norm_max();
        let factors =
            covariance.llt(Side::Lower).ok().filter(|_| is_hermitian).ok_or(GameError::Noise)?;
        let mut channels = Arc::unwrap_or_clone(self.channels);
        faer::linalg::triangular_solve::solve_lower_triangular_in_place(
            factors.L(),
            channels.as_mut(),
            Par::Seq,
        );
        Self { channels: Arc::new(channels), ..self }.checked()
    }

    fn checked(self) -> Result<Self, GameError> {
        for (user, set) in self.sets.iter().enumerate() {
            let power = if self.channel(user).is_all_finite() {
                self.channel(user).squared_norm_l2()
            } else {
                f64::NAN
            };
            check_loudness(power * set.radius())?;
        }
        Ok(self)
    }

    /// All users' channels side by side, over the noise.
    pub fn channels(&self) -> MatRef<'_, c64> {
        Mat::as_ref(&self.channels)
    }

    /// Which of those columns are whose.
    pub fn antennas(&self) -> &Layout {
        &self.antennas
    }

    fn channel(&self, user: usize) -> MatRef<'_, c64> {
        self.own(user, self.channels())
    }

    fn own<'a>(&self, user: usize, all: MatRef<'a, c64>) -> MatRef<'a, c64> {
        all.subcols(self.antennas.range(user).start, self.antennas.range(user).len())
    }

    /// The profile of these `covariances`, one for each user.
    pub fn profile(&self, covariances: &[Mat<c64>]) -> Result<Profile, GameError> {
        GameError::check_length(
            "covariances, one for each user",
            self.sets.len(),
            covariances.len(),
        )?;
        for (covariance, own) in covariances.iter().zip(self.antennas.ranges()) {
            for found in [covariance.nrows(), covariance.ncols()] {
                GameError::check_length("rows and columns in a covariance", own.len(), found)?;
            }
        }
        Ok(Vec::from_iter(covariances.iter().map(|each| hermitian::coordinates(each.as_ref())))
            .into())
    }

    /// Each user's covariance in `profile`.
    pub fn covariances(&self, profile: &Profile) -> Vec<Mat<c64>> {
        profile.strategies().map(hermitian::matrix).collect()
    }

    /// All HₖQₖ^½, side by side.
    fn signals(&self, profile: &[f64]) -> Mat<c64> {
        let mut signals = Mat::zeros(self.channels.nrows(), self.channels.ncols());
        for (user, (own, columns)) in self.layout.ranges().zip(self.antennas.ranges()).enumerate() {
            let signal = self.channel(user) * Eigen::of_semidefinite(&profile[own]).factor();
            signals.subcols_mut(columns.start, columns.len()).copy_from(signal);
        }
        signals
    }

    /// The rate of `user`, given the `receiver` of all `signals`.
    fn own_rate(&self, user: usize, signals: MatRef<c64>, receiver: &Receiver) -> f64 {
        let whitened = receiver.whitener() * self.own(user, signals);
        let shares =
            Eigen::new(&hermitian::coordinates((whitened.adjoint() * &whitened).as_ref())).values;
        if shares.iter().all(|&share| share < 0.999) {
            return shares.iter().map(|share| -(-share).ln_1p()).sum();
        }
        // What is left of the whole beside such a strong signal would be mostly rounding.
        let (mut others, own) = (signals.to_owned(), self.antennas.range(user));
        others.subcols_mut(own.start, own.len()).fill(c64::from(0.0));
        Receiver::new(
            (Receiver::new(others.as_ref()).whitener() * self.own(user, signals)).as_ref(),
        )
        .capacity()
    }
}

impl Game for MimoGame {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        let mut whitened = self.signals(profile);
        Receiver::new(whitened.as_ref()).whiten(self.channels(), whitened.as_mut());
        for (user, own) in self.layout.ranges().enumerate() {
            let channel = self.own(user, whitened.as_ref());
            hermitian::write((channel.adjoint() * channel).as_ref(), &mut payoffs[own]);
        }
    }

    fn shape(&self) -> Shape {
        // Φ is the gradient of the sum capacity, which is concave.
        Shape::default().concave(true).potential(true).dissipative(true)
    }
}

impl ConvexGame for MimoGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.sets
    }
}

impl Potential for MimoGame {
    fn potential(&mut self, profile: &[f64]) -> f64 {
        Receiver::new(self.signals(profile).as_ref()).capacity()
    }
}

impl Wireless for MimoGame {
    fn rates(&self, profile: &Profile) -> Result<Rates, GameError> {
        check_profile(self, profile)?;
        let (users, signals) = (self.sets.len(), self.signals(profile.flat()));
        let receiver = Receiver::new(signals.as_ref());
        let own = (0..users).map(|user| self.own_rate(user, signals.as_ref(), &receiver)).collect();
        let (mut whitener, mut successive) =
            (Mat::<c64>::identity(signals.nrows(), signals.nrows()), vec![0.0; users]);
        for user in (0..users).rev() {
            let heard = Receiver::new((&whitener * self.own(user, signals.as_ref())).as_ref());
            (successive[user], whitener) = (heard.capacity(), heard.whitener() * whitener);
        }
        Ok(Rates { own, successive, sum_capacity: receiver.capacity() })
    }
}
