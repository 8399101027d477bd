//! Prints the table of continuous-time dynamics beside diffrax, faer and ode_solvers, on one thread.

use std::cell::RefCell;

use faer::{Accum, Mat, Par};
use gamedyn::analysis::Sampler;
use gamedyn::dynamics::{ScoreFlow, Simulation};
use gamedyn::games::classics::rock_paper_scissors;
use gamedyn::games::{ClosureGame, Matrix, SymmetricGame};
use gamedyn::geometry::Simplex;
use gamedyn::integrators::Method;
use gamedyn::vector::sup_distance;
use gamedyn::{ConvexGame, Flow, Layout, Profile, VectorField};
use gamedyn_benches::{Python, Result, race, row};
use ode_solvers::{DVector, Dopri5, OutputType, System};

fn main() -> Result {
    let python = Python::from_arguments()?;
    let coordination = SymmetricGame::new([[1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])?;
    let mut sampler = Sampler::new(coordination.sets(), 1);
    let starts: Vec<Profile> = (0..10_000).map(|_| sampler.sample()).collect();
    let flat = Vec::from_iter(starts.iter().map(Profile::flat));
    let diffrax = python.run("diffrax_flows.py", &[], &flat.into())?;
    let diffrax = |job: &str| diffrax[job].as_f64().unwrap_or(f64::NAN);

    row("Rock-paper-scissors to t = 1000", "diffrax", [diffrax("cycle"), cycle()?]);
    let flow = ScoreFlow::replicator(coordination)?;
    let [ensemble] = race([&mut || {
        drop(Simulation::until(100.0).tolerance(1e-6).ensemble(&flow, &starts).unwrap())
    }]);
    row("10,000 starts to t = 100", "diffrax", [diffrax("ensemble"), ensemble]);
    row("Dense 1000 × 1000", "its products in faer", dense()?);
    row(
        "Order 5, n = 3",
        "ode_solvers",
        same_method(
            ScoreFlow::replicator(rock_paper_scissors(1.0, 1.0)?)?,
            [0.5, 0.3, 0.2].into(),
            1000.0,
        ),
    );

    let ring = ClosureGame::population([Simplex::new(1000, 1000.0)?], ring);
    let start = Sampler::new(ring.sets(), 1).sample();
    row("Order 5, n = 1000", "ode_solvers", same_method(ScoreFlow::replicator(ring)?, start, 2.0));
    for (dim, end) in [(3, 1000.0), (1000, 20.0)] {
        let start = Sampler::new(&[Simplex::new(dim, dim as f64)?.into()], 1).sample();
        let job = format!("Order 5, n = {dim}, a linear field");
        row(&job, "ode_solvers", same_method(Waves(start.layout().clone()), start, end));
    }
    Ok(())
}

/// The ring's payoffs as a field of their own. With no exponentials, only the integrators are timed.
#[derive(Clone)]
struct Waves(Layout);

impl VectorField for Waves {
    fn dim(&self) -> usize {
        self.0.dim()
    }

    #[inline]
    fn velocity(&mut self, _time: f64, state: &[f64], velocity: &mut [f64]) {
        ring(state, velocity);
    }
}

impl Flow for Waves {
    fn layout(&self) -> &Layout {
        &self.0
    }

    fn admits(&self, _player: usize, _strategy: &[f64]) -> bool {
        true
    }
}

/// Each strategy beats the next on a ring.
#[inline]
fn ring(x: &[f64], payoffs: &mut [f64]) {
    let last = x.len() - 1;
    let inner = payoffs[1..last].iter_mut().zip(x.windows(3));
    inner.for_each(|(payoff, near)| *payoff = near[2] - near[0]);
    (payoffs[0], payoffs[last]) = (x[1] - x[last], x[0] - x[last - 1]);
}

/// The time at the loosest tolerance, in steps of √10, that keeps the product to 1e-10 of itself.
fn cycle() -> Result<f64> {
    let mut flow = ScoreFlow::replicator(rock_paper_scissors(1.0, 1.0)?)?;
    for exponent in 16..30 {
        let simulation =
            Simulation::until(1000.0).tolerance(10f64.powf(-f64::from(exponent) / 2.0));
        let mut run = || simulation.run(&mut flow, &[0.5, 0.3, 0.2].into()).unwrap();
        if (run().profile[0].iter().product::<f64>() / 0.03 - 1.0).abs() <= 1e-10 {
            return Ok(race([&mut || drop(run())])[0]);
        }
    }
    Err("no tolerance is tight enough".into())
}

/// As many bare products as the run has evaluations, in faer's faster storage order, and the run.
fn dense() -> Result<[f64; 2]> {
    let entries = Sampler::new(&[Simplex::new(1_000_000, 1e6)?.into()], 2).sample();
    let matrix = Mat::from_fn(1000, 1000, |row, column| entries[0][row * 1000 + column]);
    let mut flow = ScoreFlow::replicator(SymmetricGame::new(Matrix::from(matrix.as_ref()))?)?;
    let (start, simulation) = (flow.center(), Simulation::until(50.0));
    let evaluations = simulation.run(&mut flow, &start)?.effort.evaluations;
    let products = |matrix: faer::MatRef<f64>| {
        let (vector, mut product) = (Mat::from_fn(1000, 1, |_, _| 1e-3), Mat::zeros(1000, 1));
        (0..evaluations).for_each(|_| {
            faer::linalg::matmul::matmul(
                &mut product,
                Accum::Replace,
                matrix,
                &vector,
                1.0,
                Par::Seq,
            )
        });
        std::hint::black_box(product);
    };
    let mut run = || drop(simulation.run(&mut flow, &start).unwrap());
    let [by_columns, by_rows, ours] =
        race([&mut || products(matrix.as_ref()), &mut || products(matrix.transpose()), &mut run]);
    Ok([by_columns.min(by_rows), ours])
}

struct Borrowed<'a, F>(RefCell<&'a mut F>);

impl<F: VectorField> System<f64, DVector<f64>> for Borrowed<'_, F> {
    fn system(&self, time: f64, state: &DVector<f64>, velocity: &mut DVector<f64>) {
        self.0.borrow_mut().velocity(time, state.as_slice(), velocity.as_mut_slice());
    }
}

/// Dormand and Prince's method of order 5 at 1e-9 on the same field: ode_solvers' time, and ours.
fn same_method(mut flow: impl Flow + Clone, start: Profile, end: f64) -> [f64; 2] {
    let (mut twin, mut state) = (flow.clone(), start.flat().to_vec());
    twin.state(start.flat(), &mut state);
    let (mut their_end, mut our_end) = (start.clone(), start.clone());
    let mut theirs = || {
        let (field, state) = (Borrowed(RefCell::new(&mut twin)), DVector::from_vec(state.clone()));
        let mut solver = Dopri5::from_param(
            field,
            0.0,
            end,
            end,
            state,
            1e-9,
            1e-9,
            0.9,
            0.04,
            0.2,
            10.0,
            end,
            0.0,
            u32::MAX,
            u32::MAX,
            OutputType::Sparse,
        );
        solver.integrate().unwrap();
        let last = solver.y_out().last().unwrap().clone();
        twin.profile(end, last.as_slice(), their_end.flat_mut());
    };
    let simulation = Simulation::until(end).method(Method::DormandPrince5 { tolerance: 1e-9 });
    let times =
        race([&mut theirs, &mut || our_end = simulation.run(&mut flow, &start).unwrap().profile]);
    assert!(sup_distance(their_end.flat(), our_end.flat()) < 1e-3, "the integrators disagree");
    times
}
