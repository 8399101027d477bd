//! What rises, what falls and how fast.

use std::sync::Arc;

use gamedyn_analysis::{
    Convergence, Monotone, correlations, weighted_coupling, weighted_divergence,
};
use gamedyn_core::{ConvexGame, DynRegularizer, Flow, Potential, Profile, Regularizer};
use gamedyn_dynamics::rules::Protocol;
use gamedyn_dynamics::{DirectFlow, Rate, Sample, ScoreFlow, Simulation};
use gamedyn_games::congestion::{RouteGame, RouteSet, braess, pigou};
use gamedyn_games::{AnyGame, SymmetricGame};
use gamedyn_geometry::{Burg, Entropy, Euclidean, Set, Tsallis};

use crate::{classic, profile};

fn watch(
    flow: &mut impl Flow,
    start: &str,
    time: f64,
    mut value: impl FnMut(Sample) -> f64,
) -> Monotone {
    let mut monotone = Monotone::default();
    let simulation = Simulation::until(time).samples(400).tolerance(1e-11);
    simulation
        .observe(flow, &profile(start), |sample| monotone.observe(sample.time, value(sample)))
        .unwrap();
    monotone
}

fn regularizers(set: &Set) -> [DynRegularizer; 4] {
    let steep = (
        Entropy::new(set.clone()).unwrap(),
        Tsallis::new(set.clone()).unwrap(),
        Burg::new(set.clone()).unwrap(),
    );
    [Arc::new(steep.0), Arc::new(steep.1), Arc::new(steep.2), Arc::new(Euclidean(set.clone()))]
}

#[test]
fn the_potential_rises_along_every_positively_correlated_flow() {
    fn check(mut flow: impl Flow + Clone, mut game: RouteGame) {
        let mut twin = flow.clone();
        let potential = watch(&mut flow, "5.5,0.3,0.2", 0.03, |sample| {
            assert!(
                correlations(&mut game, &mut twin, sample.time, sample.state).unwrap()[0] > -1e-4
            );
            game.potential(sample.profile.flat())
        });
        assert!(potential.never_fell(1e-9) && !potential.never_rose(1.0));
    }
    let game = RouteSet::new(&braess()).unwrap().into_game();
    for regularizer in regularizers(&game.sets()[0]) {
        check(ScoreFlow::new(game.clone(), [regularizer]).unwrap(), game.clone());
    }
    check(DirectFlow::projection(game.clone()).unwrap(), game.clone());
    for protocol in [Protocol::BestResponse, Protocol::BrownVonNeumannNash, Protocol::Smith] {
        check(DirectFlow::revision(game.clone(), protocol).unwrap(), game.clone());
    }
}

#[test]
fn a_falling_rate_loses_positive_correlation() {
    let mut game = SymmetricGame::new([[0.1, 0.1], [0.0, 0.0]]).unwrap();
    let mut flow = ScoreFlow::replicator(game.clone()).unwrap();
    let expected = 0.1 * 0.1 * 2f64.exp() / (1.0 + 2f64.exp()).powi(2);
    assert!(
        (correlations(&mut game, &mut flow, 0.0, &[2.0, 0.0]).unwrap()[0] / expected - 1.0).abs()
            < 1e-6
    );
    let mut fading = flow.with_rates([Rate::Power { initial: 1.0, decay: 0.5 }]).unwrap();
    assert!(correlations(&mut game, &mut fading, 0.0, &[2.0, 0.0]).unwrap()[0] < -1e-3);
}

#[test]
fn in_rock_paper_scissors_the_divergence_stays_where_it_started() {
    let mut flow = ScoreFlow::replicator(classic("rock-paper-scissors")).unwrap();
    let (entropy, center) = (flow.regularizers().to_vec(), flow.center());
    watch(&mut flow, "0.5,0.3,0.2", 100.0, |sample| {
        let divergence = weighted_divergence(&entropy, &[1.0], &center, sample.profile).unwrap();
        assert!((divergence - 0.07024).abs() < 5e-6);
        divergence
    });
}

#[test]
fn the_fenchel_coupling_never_rises_and_is_the_divergence_only_if_steep() {
    for name in ["rock-paper-scissors", "good-rock-paper-scissors"] {
        let game = classic(name);
        for (index, regularizer) in regularizers(&game.sets()[0]).into_iter().enumerate() {
            let mut flow = ScoreFlow::new(game.clone(), [regularizer]).unwrap();
            let (twin, center, mut excess) = (flow.clone(), flow.center(), 0.0f64);
            let coupling = watch(&mut flow, "0.98,0.01,0.01", 20.0, |sample| {
                let scores = twin.scores(sample.time, sample.state).unwrap();
                let coupling =
                    weighted_coupling(twin.regularizers(), &[1.0], &center, &scores).unwrap();
                excess = excess.max(
                    coupling
                        - weighted_divergence(twin.regularizers(), &[1.0], &center, sample.profile)
                            .unwrap(),
                );
                coupling
            });
            assert!(coupling.never_rose(1e-7), "{name}, {index}: {coupling:?}");
            assert_eq!(excess > 1e-9, index == 3);
        }
    }
}

#[test]
fn each_players_term_is_weighted_by_its_rate() {
    let mut flow =
        ScoreFlow::replicator(classic("matching-pennies")).unwrap().with_rates([1.0, 5.0]).unwrap();
    let (entropies, center) = (flow.regularizers().to_vec(), flow.center());
    let [weighted, plain] = [[1.0, 5.0], [1.0, 1.0]].map(|rates| {
        watch(&mut flow, "0.8,0.2/0.6,0.4", 20.0, |sample| {
            weighted_divergence(&entropies, &rates, &center, sample.profile).unwrap()
        })
    });
    assert!(weighted.never_rose(1e-9) && !plain.never_rose(0.1));
}

fn convergence(game: AnyGame, start: &str, time: f64) -> Option<Convergence> {
    let mut flow = ScoreFlow::replicator(game).unwrap();
    let limit: Profile =
        Simulation::until(1e4 * time).run(&mut flow, &profile(start)).unwrap().profile;
    let trajectory =
        Simulation::until(time).samples(200).record(&mut flow, &profile(start)).unwrap();
    let divergences = trajectory
        .samples()
        .iter()
        .map(|(time, x)| (*time, flow.regularizers()[0].divergence(&limit[0], &x[0])));
    Convergence::fit(&divergences.collect::<Vec<_>>())
}

#[test]
fn exponential_convergence_is_told_from_pigous() {
    // The divergence is quadratic in the distance, which falls at the eigenvalue ½.
    let law = convergence(classic("hawk-dove"), "0.1,0.9", 40.0).unwrap();
    assert!(
        matches!(law, Convergence::Exponential { rate, .. } if (rate - 1.0).abs() < 0.01),
        "{law:?}"
    );
    assert!((law.time_to(1e-9) - law.time_to(1e-6) - 1000f64.ln()).abs() < 0.1);

    let law = convergence(
        AnyGame::Routes(RouteSet::new(&pigou()).unwrap().into_game()),
        "0.5,0.5",
        1000.0,
    )
    .unwrap();
    assert!(
        matches!(law, Convergence::Power { exponent, .. } if (exponent - 1.0).abs() < 0.03),
        "{law:?}"
    );
    assert_eq!(
        Convergence::fit(&Vec::from_iter((0..50).map(|time| (f64::from(time), 0.07)))),
        None
    );
}
