//! Sampling, stopping, ensembles and memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gamedyn_core::{ConvexGame, Flow, Limit, Profile};
use gamedyn_dynamics::rules::Protocol;
use gamedyn_dynamics::{
    DirectFlow, DynamicsError, Ending, Generations, Rate, ScoreFlow, Simulation,
};
use gamedyn_games::classics::{ALL, cournot, rock_paper_scissors};
use gamedyn_games::{
    AnyGame, ClosureGame, FiniteGame, FormulaGame, Matrix, Process, SymmetricGame,
};
use gamedyn_geometry::{Bounds, Simplex, Tsallis};
use gamedyn_integrators::IntegrationError;

use crate::{assert_near, profile};

/// Starts for two strategies, evenly spaced.
fn line(count: u32) -> Vec<Profile> {
    (0..count)
        .map(|index| (f64::from(index) + 0.5) / f64::from(count))
        .map(|x| [x, 1.0 - x].into())
        .collect()
}

#[test]
fn samples_are_exact_and_do_not_change_the_run() {
    let mut flow = ScoreFlow::replicator(rock_paper_scissors(1.0, 1.0).unwrap()).unwrap();
    let start = profile("0.5,0.3,0.2");
    let trajectory = Simulation::until(30.0).samples(301).record(&mut flow, &start).unwrap();
    assert_eq!(trajectory.samples().len(), 301);
    assert!(
        trajectory
            .samples()
            .iter()
            .all(|(_, shares)| (shares[0].iter().product::<f64>() - 0.03).abs() < 1e-8)
    );
    assert_eq!(
        trajectory.samples()[300],
        (30.0, Simulation::until(30.0).run(&mut flow, &start).unwrap().profile)
    );
}

#[test]
fn a_run_stops_at_its_event_or_its_time_limit() {
    let mut flow =
        ScoreFlow::replicator(SymmetricGame::new([[1.0, 1.0], [0.0, 0.0]]).unwrap()).unwrap();
    let simulation = Simulation::until(10.0).samples(11).stop_when(|_, shares| shares[0][0] >= 0.9);
    let times = Vec::from_iter(
        simulation.record(&mut flow, &line(1)[0]).unwrap().samples().iter().map(|(time, _)| *time),
    );
    assert_near(&times, &[0.0, 1.0, 2.0, 9f64.ln()], 1e-12);
    assert_eq!(
        simulation.run(&mut flow, &profile("0.95,0.05")).map(|end| (end.ending, end.time)),
        Ok((Ending::Event, 0.0))
    );
    let end = Simulation::until(10.0).limit(Duration::ZERO).run(&mut flow, &line(1)[0]).unwrap();
    assert_eq!((end.ending, end.time), (Ending::Limit, 0.0));
}

#[test]
fn an_ensemble_agrees_with_single_runs_on_every_classic() {
    fn check(flow: &mut (impl Flow + Clone + Sync), starts: &[Profile]) {
        let simulation = Simulation::until(3.0).tolerance(1e-11);
        for (start, end) in starts.iter().zip(simulation.ensemble(flow, starts).unwrap()) {
            assert_near(end.flat(), simulation.run(flow, start).unwrap().profile.flat(), 1e-7);
        }
    }
    for classic in ALL {
        let game = classic.build(|_| None).unwrap().game;
        let mut flow = ScoreFlow::replicator(game.clone()).unwrap().with_rates([1.5]).unwrap();
        let mut start = flow.center();
        let starts = Vec::from_iter((0..19).map(|seed| {
            let scores = Vec::from_iter(
                (0..start.flat().len()).map(|index| f64::sin((seed * 7 + index * index) as f64)),
            );
            flow.profile(0.0, &scores, start.flat_mut());
            start.clone()
        }));
        check(&mut flow, &starts);
        check(
            &mut flow.with_rates([Rate::custom(|time| 1.0 / (1.0 + time * time))]).unwrap(),
            &starts,
        );
        check(&mut DirectFlow::projection(game).unwrap(), &starts);
    }
}

#[test]
fn an_end_depends_on_neither_the_other_starts_nor_the_threads() {
    let flow =
        ScoreFlow::replicator(SymmetricGame::new([[-1.0, 2.0], [0.0, 1.0]]).unwrap()).unwrap();
    let (starts, simulation) = (line(1000), Simulation::until(5.0));
    let ends = simulation.ensemble(&flow, &starts).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(pool.install(|| simulation.ensemble(&flow, &starts[7..])).unwrap(), ends[7..]);
}

#[test]
fn basins_meet_at_the_mixed_equilibrium() {
    let flow =
        ScoreFlow::replicator(SymmetricGame::new([[1.0, 0.0], [0.0, 3.0]]).unwrap()).unwrap();
    let basins = Simulation::until(100.0).basins(&flow, &line(200)).unwrap();
    assert_eq!(
        Vec::from_iter(basins.attractors.iter().map(|attractor| attractor.starts)),
        [150, 50]
    );
    assert_near(&basins.attractors[0].profile[0], &[0.0, 1.0], 1e-12);
    assert_eq!(basins.labels[149..151], [Some(0), Some(1)]);

    let cycling = ScoreFlow::replicator(rock_paper_scissors(1.0, 1.0).unwrap()).unwrap();
    assert_eq!(
        Simulation::until(100.0).basins(&cycling, &[profile("0.5,0.3,0.2")]).unwrap().labels,
        [None]
    );
}

#[test]
fn a_start_that_fails_is_named() {
    let growth =
        ClosureGame::continuous([Bounds::orthant(1).unwrap()], |x, payoffs| payoffs[0] = x[0]);
    let mut starts = vec![profile("0.1"); 40];
    starts[33] = profile("2");
    let result = Simulation::until(1.0).ensemble(&ScoreFlow::replicator(growth).unwrap(), &starts);
    let Err(DynamicsError::Member { index: 33, error }) = result else { panic!("{result:?}") };
    let DynamicsError::Integration(
        IntegrationError::BlowUp { time } | IntegrationError::NotFinite { time },
    ) = *error
    else {
        panic!()
    };
    assert!((time - 0.5).abs() < 1e-6);
}

#[test]
fn steps_and_samples_allocate_nothing() {
    fn check(flow: &mut impl Flow, start: &Profile) {
        let mut allocations = |time: f64| {
            let simulation = Simulation::until(time).samples(10 * time as usize);
            allocation_counter::measure(|| drop(simulation.observe(flow, start, |_| {}).unwrap()))
                .count_total
        };
        allocations(1.0);
        assert_eq!(allocations(1.0), allocations(30.0));
    }
    let (small, start) = (rock_paper_scissors(1.0, 1.0).unwrap(), profile("0.5,0.3,0.2"));
    check(&mut ScoreFlow::replicator(small.clone()).unwrap(), &start);
    check(
        &mut ScoreFlow::new(small.clone(), [Tsallis::new(small.sets()[0].clone()).unwrap()])
            .unwrap(),
        &start,
    );
    check(&mut DirectFlow::projection(small.clone()).unwrap(), &start);
    check(&mut DirectFlow::revision(small, Protocol::Smith).unwrap(), &start);
    check(&mut ScoreFlow::replicator(cournot(2, 10.0, 1.0).unwrap()).unwrap(), &profile("1/2"));
    let large = SymmetricGame::new(Matrix::from_fn(60, 60, |row, column| {
        ((row * column + row) as f64).sin()
    }))
    .unwrap();
    let mut flow = ScoreFlow::replicator(large).unwrap();
    let start = flow.center();
    check(&mut flow, &start);
}

#[test]
fn an_ensemble_that_cannot_finish_stops_at_its_limit() {
    let flow = ScoreFlow::replicator(rock_paper_scissors(1.0, 1.0).unwrap()).unwrap();
    let starts = vec![Profile::from([0.5, 0.3, 0.2]); 100];
    let endless = Simulation::until(1e15).limit(Duration::from_millis(5));
    assert_eq!(endless.ensemble(&flow, &starts), Ok(Vec::new()));
    assert_eq!(endless.break_points([1.0]).ensemble(&flow, &starts), Ok(Vec::new()));
}

#[test]
fn generations_follow_payoffs_that_change_and_basins_do_not_disturb_them() {
    let process = Process::new(Simplex::new(2, 1.0).unwrap(), |time, payoffs: &mut [f64]| {
        payoffs.copy_from_slice(&[time, 0.0])
    });
    let (mut flow, start) = (Generations::new(process, 1.0).unwrap(), profile("0.5,0.5"));
    // The first strategy multiplies by 1·2·3·4.
    let expected = [24.0 / 25.0, 1.0 / 25.0];
    assert_near(
        Simulation::until(4.0).run(&mut flow, &start).unwrap().profile.flat(),
        &expected,
        1e-15,
    );
    assert_near(
        Simulation::until(4.0).basins(&flow, &[start]).unwrap().ends[0].flat(),
        &expected,
        1e-15,
    );
}

#[test]
fn lanes_of_formulas_and_of_large_matrices_agree_with_single_runs() {
    let dense = Matrix::from_fn(60, 60, |row, column| ((row * 61 + column * column) as f64).sin());
    let sets = vec![Simplex::new(60, 1.0).unwrap().into()];
    let ring = FormulaGame::population(sets, |x| {
        (0..60).map(|at| (-x[at]).exp() - x[(at + 1) % 60].sqrt()).collect()
    });
    let tensor = FiniteGame::from_fn(&[20; 3], |player, at| {
        ((player + at[0] * at[1] + 3 * at[2]) as f64).sin()
    });
    for game in [
        AnyGame::Symmetric(SymmetricGame::new(dense).unwrap()),
        AnyGame::Formula(ring.unwrap()),
        AnyGame::Finite(tensor.unwrap()),
    ] {
        let (mut flow, simulation) = (ScoreFlow::replicator(game).unwrap(), Simulation::until(3.0));
        let first = flow.center();
        let starts = [simulation.run(&mut flow, &first).unwrap().profile, first];
        for (start, end) in starts.iter().zip(simulation.ensemble(&flow, &starts).unwrap()) {
            assert_near(
                end.flat(),
                simulation.run(&mut flow, start).unwrap().profile.flat(),
                1e-10,
            );
        }
    }
}

#[test]
fn no_step_passes_over_a_narrow_fall_of_the_utility() {
    let set = Bounds::new([[-5.0, 5.0]]).unwrap();
    let game =
        FormulaGame::minimization(set, |x| 2.0 * (x[0] - 1.0).min(0.01).max(0.0) - x[0]).unwrap();
    let end = Simulation::until(10.0)
        .run(&mut DirectFlow::projection(game).unwrap(), &[0.0].into())
        .unwrap();
    assert_near(end.profile.flat(), &[1.0], 3e-4);
}

#[test]
fn basins_that_are_cut_short_keep_their_attractors() {
    let flag = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&flag);
    // Only the last start lies this near a corner, and it raises the flag.
    let game = ClosureGame::population([Simplex::new(2, 1.0).unwrap()], move |x, payoffs| {
        seen.fetch_or((x[0] - 0.987).abs() < 1e-12, Ordering::Relaxed);
        payoffs.copy_from_slice(&[0.0, 1.0]);
    });
    let simulation = Simulation::until(50.0).limit(Limit::default().interrupt(flag));
    let starts = [vec![profile("0.5,0.5"); 20_000], vec![profile("0.987,0.013")]].concat();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let flow = ScoreFlow::replicator(game).unwrap();
    let basins = one_thread.install(|| simulation.basins(&flow, &starts)).unwrap();
    assert!(basins.ends.len() > 10_000 && basins.attractors[0].starts == basins.ends.len());
}
