//! Where repeated play leads, and how it relates to the flows.

use gamedyn_analysis::{
    Concept, JointPlay, Regret, WithRegret, deviation_gains, joint_gap, sampling_allowance,
};
use gamedyn_core::{ConvexGame, Learner, Regularizer, sup_distance};
use gamedyn_dynamics::learners::*;
use gamedyn_dynamics::{Rate, RepeatedGame, ScoreFlow, Simulation};
use gamedyn_games::classics::{rock_paper_scissors, shapley};
use gamedyn_games::{FiniteGame, Process};
use gamedyn_geometry::{Family, Simplex};

fn weights(actions: usize) -> MirrorDescent {
    MirrorDescent::exponential_weights(actions).unwrap()
}

fn joint_play<L: Learner>(
    game: &FiniteGame,
    mut play: RepeatedGame<FiniteGame, L>,
    rounds: usize,
) -> JointPlay {
    let mut joint = JointPlay::new(game);
    for _ in 0..rounds {
        let round = play.play().unwrap();
        joint.observe(&round.profile, &round.pure).unwrap();
    }
    joint
}

#[test]
fn small_steps_follow_the_flow() {
    let (game, start) = (rock_paper_scissors(1.0, 2.0).unwrap(), [0.5, 0.3, 0.2]);
    for family in [Family::Entropy, Family::Euclidean, Family::Burg] {
        let regularizer = family.on(game.sets()[0].clone()).unwrap();
        let mut flow = ScoreFlow::new(game.clone(), [regularizer.clone()]).unwrap();
        let end = Simulation::until(2.0).run(&mut flow, &start.into()).unwrap().profile;
        let errors = [400, 4000].map(|rounds| {
            let schedule = Schedule::Power { initial: 2.0 / f64::from(rounds), decay: 0.0 };
            let learner = MirrorDescent::new(regularizer.clone()).with_schedule(schedule).unwrap();
            let mut play =
                RepeatedGame::new(game.clone(), [learner.start_at(&start).unwrap()]).unwrap();
            (0..rounds).for_each(|_| _ = play.play().unwrap());
            sup_distance(play.learners()[0].action(), end.flat())
        });
        assert!((9.0..11.0).contains(&(errors[0] / errors[1])) && errors[1] < 2e-3, "{errors:?}");
    }
}

#[test]
fn a_fixed_step_spirals_out_unless_it_looks_ahead() {
    let (center, start) = ([1.0 / 3.0; 3], [0.5, 0.3, 0.2]);
    for foresight in [Foresight::None, Foresight::Optimistic, Foresight::Extragradient] {
        let learner =
            weights(3).with_schedule(Schedule::Power { initial: 0.3, decay: 0.0 }).unwrap();
        let learner = learner.with_foresight(foresight).start_at(&start).unwrap();
        let mut play =
            RepeatedGame::new(rock_paper_scissors(1.0, 1.0).unwrap(), [learner]).unwrap();
        (0..2000).for_each(|_| _ = play.play().unwrap());
        let divergence =
            play.learners()[0].regularizer().divergence(&center, play.learners()[0].action());
        assert!(
            if foresight == Foresight::None { divergence > 1.0 } else { divergence < 1e-9 },
            "{foresight:?}"
        );
    }
}

#[test]
fn in_shapleys_game_only_internal_regret_leads_to_correlated_equilibria() {
    let game = shapley().unwrap();
    let gaps = |learners: [AnyLearner; 2]| {
        let distribution =
            joint_play(&game, RepeatedGame::new(game.clone(), learners).unwrap(), 1_000_000)
                .distribution();
        [Concept::Coarse, Concept::Correlated]
            .map(|concept| joint_gap(&game, &distribution, concept).unwrap())
    };
    let starts = [[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]];
    let [coarse, correlated] =
        gaps(starts.map(|start| weights(3).start_at(&start).unwrap().into()));
    assert!(coarse < 0.005 && correlated > 0.05, "{coarse}, {correlated}");

    let tilted = |count: usize, first: f64| {
        let start = Vec::from_iter(
            (0..count)
                .map(|index| if index == 0 { first } else { (1.0 - first) / (count - 1) as f64 }),
        );
        weights(count).start_at(&start)
    };
    let line_ups = [
        [0.6, 0.1].map(|first| BlumMansour::new(3, |count| tilted(count, first)).unwrap().into()),
        [0.6, 0.1].map(|first| StoltzLugosi::new(3, |count| tilted(count, first)).unwrap().into()),
        [1, 2].map(|seed| HartMasColell::new(3, seed).unwrap().into()),
    ];
    for learners in line_ups {
        let [_, correlated] = gaps(learners);
        assert!(correlated < 0.01, "{correlated}");
    }
}

#[test]
fn joint_play_has_the_regrets_of_a_mixed_line_up() {
    let game = FiniteGame::from_fn(&[2, 3, 4], |player, at| {
        ((7 * at[0] + 3 * at[1] * at[2] + 5 * player * at[1]) % 11) as f64
    })
    .unwrap();
    for is_sampled in [false, true] {
        let learners: [AnyLearner; 3] = [
            weights(2).into(),
            FictitiousPlay::new(3).unwrap().into(),
            RegretMatching::new(4, Matching::Plus).unwrap().into(),
        ];
        let play = RepeatedGame::new(game.clone(), learners).unwrap();
        let mut play = if is_sampled { play.sampled(1).unwrap() } else { play };
        let distribution = joint_play(&game, play.clone(), 1000).distribution();
        let mut regrets = Vec::from_iter(game.sets().iter().cloned().map(Regret::new));
        for _ in 0..1000 {
            let round = play.play().unwrap();
            (0..3).for_each(|player| {
                regrets[player].observe(&round.profile[player], &round.payoffs[player]).unwrap()
            });
        }
        let [external, internal] = [Concept::Coarse, Concept::Correlated]
            .map(|concept| deviation_gains(&game, &distribution, concept).unwrap());
        for (player, regret) in regrets.iter_mut().enumerate() {
            let totals = [regret.external(), regret.internal().unwrap()];
            assert!(
                sup_distance(&totals, &[1000.0 * external[player], 1000.0 * internal[player]])
                    < 1e-9
            );
        }
        assert!(
            regrets[0].external()
                <= play.learners()[0].regret_bound().unwrap().total
                    + sampling_allowance(1000, 10.0, 1)
        );
    }
}

#[test]
fn regret_in_continuous_time_is_at_most_the_range_over_the_rate() {
    let simplex = Simplex::new(3, 1.0).unwrap();
    let game = Process::new(simplex, |time: f64, payoffs: &mut [f64]| {
        payoffs.copy_from_slice(&[time.sin(), 0.3, (0.7 * time).cos()])
    });
    for family in [Family::Entropy, Family::Euclidean] {
        for rate in [Rate::from(2.0), Rate::Power { initial: 1.0, decay: 0.5 }] {
            let flow = ScoreFlow::new(game.clone(), [family.on(simplex).unwrap()])
                .unwrap()
                .with_rates([rate.clone()])
                .unwrap();
            let (bound, start) = (flow.regret_bounds(200.0)[0], flow.center());
            let mut flow = WithRegret::new(flow, game.clone()).unwrap();
            let end = Simulation::until(200.0).run(&mut flow, &start).unwrap();
            let regret = flow.regrets(&end.state).unwrap()[0];
            // At a constant rate a clear leader makes the bound exact.
            let least = if matches!(rate, Rate::Power { .. }) { 0.0 } else { 1.0 - 1e-6 };
            assert!(
                (least..1.0 + 1e-6).contains(&(regret / bound)),
                "{family:?}: {regret} against {bound}"
            );
        }
    }
}
