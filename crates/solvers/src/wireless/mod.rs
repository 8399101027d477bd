//! Equilibria of the [wireless games](gamedyn_games::wireless), which maximise the sum capacity.
//!
//! The gap is Σₖ Pₖλmax(Vₖ) − tr QₖVₖ, over min(1, sum capacity). The sum bounds the capacity that is missing.
//!
//! ```
//! use gamedyn_games::wireless::{Rayleigh, Wireless};
//! use gamedyn_solvers::wireless::WirelessSolver;
//!
//! let game = Rayleigh { users: 8, ..Rayleigh::default() }.mimo(0)?;
//! let solution = WirelessSolver::new().equilibrium(&game)?;
//! assert!(solution.gap <= 1e-10);
//! println!("{} nats", game.rates(&solution.profile)?.sum_capacity);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accelerated;
mod barrier;
mod ergodic;
mod filling;
mod forest;
mod power;
mod small;
mod sweeps;
mod uplink;
mod watch;

pub use ergodic::Ergodic;
use gamedyn_games::wireless::{MimoGame, PowerGame, Wireless};

use self::uplink::Uplink;
use crate::stopping::{Referee, stopping_setters};
use crate::{Solution, SolveError, Stopping};

/// Finds the powers or covariances at which no user can raise its rate.
#[derive(Clone, Debug, Default)]
pub struct WirelessSolver {
    stopping: Stopping,
    method: Method,
}

/// How an equilibrium is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// On channels, an exact active-set method. On antennas, accelerated simultaneous water-filling, and a
    /// barrier method where that stalls.
    #[default]
    Fastest,
    /// Users reply best in turn.
    Sequential,
    /// All reply best at once, which can oscillate.
    Simultaneous,
}

/// A game that a [`WirelessSolver`] solves: a [`PowerGame`] or a [`MimoGame`].
pub trait Solvable: Wireless + sealed::Solve {}

impl Solvable for PowerGame {}
impl Solvable for MimoGame {}

mod sealed {
    use super::{Solution, SolveError, WirelessSolver};

    pub trait Solve {
        fn solve(&self, solver: &WirelessSolver) -> Result<Solution, SolveError>;
    }
}

impl WirelessSolver {
    /// The fastest method, to a gap of 1e-10.
    pub fn new() -> Self {
        Self::default()
    }

    stopping_setters!();

    /// Sets the method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// An equilibrium. Where double precision cannot certify the gap, the status is `Stalled`.
    pub fn equilibrium(&self, game: &impl Solvable) -> Result<Solution, SolveError> {
        game.solve(self)
    }
}

impl sealed::Solve for PowerGame {
    fn solve(&self, solver: &WirelessSolver) -> Result<Solution, SolveError> {
        power::solve(self, solver.method, &mut Referee::new(&solver.stopping)?)
    }
}

impl sealed::Solve for MimoGame {
    fn solve(&self, solver: &WirelessSolver) -> Result<Solution, SolveError> {
        let mut referee = Referee::new(&solver.stopping)?;
        let mut uplink = Uplink::new(self, solver.method != Method::Sequential);
        if solver.method != Method::Fastest {
            let (status, gap, sweeps) =
                sweeps::run(&mut uplink, solver.method == Method::Sequential, &mut referee);
            return Ok(Solution { status, ..referee.solution(uplink.profile(), gap, sweeps) });
        }
        // The fast steps go on for as long as they gain more than the barrier method would in that time.
        let (barrier, step) = (
            barrier::cost(&uplink),
            16.0 * (uplink.channels.nrows().pow(2) * uplink.channels.ncols()) as f64,
        );
        let patience = barrier.map_or(5000, |cost| 12 + (cost / (step + 1e5)).min(5000.0) as usize);
        let (mut gap, mut steps) = accelerated::run(&mut uplink, patience, &referee);
        let mut profile = uplink.profile();
        if barrier.is_some()
            && (gap > referee.target().max(1e-12) || gap.is_nan())
            && !referee.is_out_of_time()
        {
            let (reached, more) = barrier::run(&mut uplink, &referee);
            steps += more;
            if reached < gap || gap.is_nan() {
                (gap, profile) = (reached, uplink.profile());
            }
        }
        Ok(referee.solution(profile, gap, steps))
    }
}
