use faer::{Mat, c64};
use gamedyn_core::vector::scale;
use gamedyn_core::{ConvexGame, Domain, Flow, Game, Layout, Norm, Smoothness, VectorField, dot};
use gamedyn_geometry::hermitian::{self, Eigen};
use gamedyn_geometry::{Set, Spectrahedron};

use crate::DynamicsError;
use crate::defaults::{START_TOLERANCE, smoothness_at};

/// The replicator on matrices: Q' = η((QV + VQ)/2 − mQ), where V is the gradient and m = tr QV / tr Q.
///
/// The state is a factor B, with Q = P·BBᴴ/‖B‖² and B' = η(V − m)B/2. So Q is Hermitian, positive
/// semidefinite and on its budget P after any step of any integrator. Its rank never grows. For diagonal Q
/// and V it is the replicator. Matrix exponential learning is another flow: a [`ScoreFlow`](crate::ScoreFlow).
#[derive(Clone, Debug)]
pub struct MatrixReplicator<G> {
    game: G,
    sets: Vec<Spectrahedron>,
    rates: Vec<f64>,
    profile: Vec<f64>,
    payoffs: Vec<f64>,
}

impl<G: ConvexGame<Set = Set>> MatrixReplicator<G> {
    /// The flow in a game on spectrahedra, with all rates 1.
    pub fn new(game: G) -> Result<Self, DynamicsError> {
        let spent = |set: &Set| match set {
            Set::Spectrahedron(set) => Ok(Spectrahedron::new(set.size(), set.radius())?),
            other => Err(DynamicsError::NeedsSpectrahedron(other.kind())),
        };
        let sets: Vec<_> = game.sets().iter().map(spent).collect::<Result<_, _>>()?;
        let zeros = vec![0.0; game.layout().dim()];
        Ok(Self {
            rates: vec![1.0; sets.len()],
            game,
            sets,
            profile: zeros.clone(),
            payoffs: zeros,
        })
    }

    /// Sets η: one for everyone, or one for each player.
    pub fn with_rates(self, rates: impl IntoIterator<Item = f64>) -> Result<Self, DynamicsError> {
        Ok(Self { rates: DynamicsError::constant_rates(rates, self.sets.len())?, ..self })
    }
}

impl<G: Game> MatrixReplicator<G> {
    /// Sets the scratch profile to the one that `state` stands for, and gives the factors.
    fn play(&mut self, state: &[f64]) -> Vec<Mat<c64>> {
        let factors = self.sets.iter().zip(self.game.layout().ranges()).map(|(set, own)| {
            let (size, parts) = (set.size(), &state[2 * own.start..2 * own.end]);
            let entry = |row: usize, column: usize| 2 * (column * size + row);
            let factor = Mat::from_fn(size, size, |i, j| {
                c64::new(parts[entry(i, j)], parts[entry(i, j) + 1])
            });
            hermitian::write((&factor * factor.adjoint()).as_ref(), &mut self.profile[own.clone()]);
            scale(&mut self.profile[own], set.radius() / dot(parts, parts));
            factor
        });
        factors.collect()
    }
}

fn write_parts(matrix: &Mat<c64>, parts: &mut [f64]) {
    let entries =
        matrix.col_iter().flat_map(|column| column.iter()).flat_map(|entry| [entry.re, entry.im]);
    parts.iter_mut().zip(entries).for_each(|(part, entry)| *part = entry);
}

impl<G: Game> VectorField for MatrixReplicator<G> {
    fn dim(&self) -> usize {
        2 * self.profile.len()
    }

    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]) {
        let factors = self.play(state);
        self.game.incentives(time, &self.profile, &mut self.payoffs);
        for (player, own) in self.game.layout().ranges().enumerate() {
            let (set, excess) = (&self.sets[player], &mut self.payoffs[own.clone()]);
            let mean = dot(excess, &self.profile[own.clone()]) / set.radius();
            excess.iter_mut().step_by(set.size() + 1).for_each(|payoff| *payoff -= mean);
            scale(excess, self.rates[player] / 2.0);
            write_parts(
                &(hermitian::matrix(excess) * &factors[player]),
                &mut velocity[2 * own.start..2 * own.end],
            );
        }
    }

    /// The flow keeps ‖B‖ = 1, so this only undoes a step's error.
    fn normalize(&mut self, state: &mut [f64]) {
        for own in self.game.layout().ranges() {
            let parts = &mut state[2 * own.start..2 * own.end];
            scale(parts, 1.0 / Norm::Euclidean.of(parts));
        }
    }

    fn smoothness(&self) -> Smoothness {
        smoothness_at(&self.game, &self.rates)
    }

    fn error_floor(&self) -> f64 {
        1e-3
    }
}

impl<G: Game> Flow for MatrixReplicator<G> {
    fn layout(&self) -> &Layout {
        self.game.layout()
    }

    fn admits(&self, player: usize, strategy: &[f64]) -> bool {
        self.sets[player].contains(strategy, START_TOLERANCE)
    }

    fn state(&mut self, profile: &[f64], state: &mut [f64]) {
        for own in self.game.layout().ranges() {
            let factor = Eigen::of_semidefinite(&profile[own.clone()]).factor();
            write_parts(&factor, &mut state[2 * own.start..2 * own.end]);
        }
        self.normalize(state);
    }

    fn profile(&mut self, _time: f64, state: &[f64], profile: &mut [f64]) {
        self.play(state);
        profile.copy_from_slice(&self.profile);
    }
}
