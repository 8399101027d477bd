//! Each learner against adversaries, judged by its regrets.

use gamedyn_analysis::Regret;
use gamedyn_core::{Domain, Learner, PayoffError, RegretKind, Regularizer, dot, sup_distance};
use gamedyn_dynamics::learners::*;
use gamedyn_geometry::kernels::Power;
use gamedyn_geometry::{Ball, Bounds, Budget, Family, Set, Simplex};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ADVERSARIES: usize = 6;

/// Payoffs within ±1 that may depend on the learner's `action`.
fn attack(kind: usize, round: usize, action: &[f64], random: &mut ChaCha8Rng) -> Vec<f64> {
    let mean = action.iter().sum::<f64>() / action.len() as f64;
    let payoffs = action.iter().enumerate().map(|(index, &x)| match kind {
        0 => {
            if random.random() {
                1.0
            } else {
                -1.0
            }
        }
        1 => {
            if x > mean || (x == mean && index == 0) {
                -1.0
            } else {
                1.0
            }
        }
        2 => f64::from(round.ilog2() as usize % action.len() == index),
        3 => 0.02 * f64::from(index == 1) + random.random_range(-0.9..0.9),
        4 => random.random_range(-1.0..1.0) * 1e-9f64.powf(1.0 - (round as f64 / 300.0).min(1.0)),
        _ => {
            action[(index + 1) % action.len()].clamp(-0.5, 0.5)
                - action[(index + 2) % action.len()].clamp(-0.5, 0.5)
        }
    });
    payoffs.collect()
}

fn simplex(actions: usize) -> Set {
    Simplex::new(actions, 1.0).unwrap().into()
}

fn weights(actions: usize) -> MirrorDescent {
    MirrorDescent::exponential_weights(actions).unwrap()
}

/// Every kind of learner on a simplex but Exp3, which must be told the range.
fn line_up(actions: usize, seed: u64) -> Vec<AnyLearner> {
    let matching = |kind| RegretMatching::new(actions, kind).unwrap().into();
    vec![
        weights(actions).into(),
        weights(actions).with_foresight(Foresight::Optimistic).into(),
        MirrorDescent::new(Family::Euclidean.on(simplex(actions)).unwrap())
            .with_update(Update::Greedy)
            .into(),
        matching(Matching::Plain),
        matching(Matching::Plus),
        matching(Matching::Predictive),
        BlumMansour::new(actions, MirrorDescent::exponential_weights).unwrap().into(),
        StoltzLugosi::new(actions, MirrorDescent::exponential_weights).unwrap().into(),
        weights(actions).with_foresight(Foresight::Extragradient).into(),
        weights(actions).with_schedule(Schedule::Fictitious(0.01)).unwrap().into(),
        FictitiousPlay::new(actions).unwrap().into(),
        PerturbedLeader::new(actions, seed).unwrap().into(),
        HartMasColell::new(actions, seed).unwrap().into(),
    ]
}

/// Holds `learner` to its bound in every round. Gives the regret and the bound at the end.
fn face(
    mut learner: impl Learner,
    set: &Set,
    adversary: usize,
    rounds: usize,
    seed: u64,
) -> [f64; 2] {
    let (mut regret, mut random) = (Regret::new(set.clone()), ChaCha8Rng::seed_from_u64(seed));
    let mut last = [0.0; 2];
    for round in 1..=rounds {
        let payoffs = attack(adversary, round, learner.action(), &mut random);
        assert!(set.contains(learner.action(), 1e-12));
        regret.observe(learner.action(), &payoffs).unwrap();
        learner.observe(&payoffs).unwrap();
        let bound = learner.regret_bound().unwrap();
        let suffered = match bound.kind {
            RegretKind::External => regret.external(),
            RegretKind::Internal => regret.internal().unwrap(),
            _ => regret.swap().unwrap(),
        };
        last = [suffered, bound.total];
        assert!(
            bound.in_expectation || suffered <= bound.total * (1.0 + 1e-12),
            "adversary {adversary}, round {round}: {last:?}"
        );
    }
    last
}

#[test]
fn bounds_hold_and_are_not_vacuous() {
    for index in 0..8 {
        let mut tightest = 0.0f64;
        for (actions, adversary, seed) in
            (0..4 * ADVERSARIES).map(|case| ([2, 3, 5, 9][case % 4], case / 4, case as u64))
        {
            let [regret, bound] = face(
                line_up(actions, seed).swap_remove(index),
                &simplex(actions),
                adversary,
                2000,
                seed,
            );
            // The worst possible regret is 4000.
            assert!(bound < 750.0, "learner {index}: {bound}");
            tightest = tightest.max(regret / bound);
        }
        assert!(tightest > 0.25, "learner {index}: {tightest}");
    }
}

#[test]
fn bounds_hold_for_every_regularizer_set_and_schedule() {
    let sets: [Set; 4] = [
        Simplex::new(3, 5.0).unwrap().into(),
        Budget::new(3, 0.5).unwrap().into(),
        Bounds::new([[-1.0, 2.0], [3.0, 3.5]]).unwrap().into(),
        Ball::new(3, 2.0).unwrap().into(),
    ];
    let power = |initial, decay| Schedule::Power { initial, decay };
    let schedules = [
        Schedule::Anytime,
        Schedule::Horizon(300),
        power(3.0, 0.5),
        power(0.1, 0.0),
        Schedule::Fictitious(0.05),
    ];
    let families = [Family::Entropy, Family::Euclidean, Family::Tsallis(Power::default())];
    for regularizer in sets
        .iter()
        .flat_map(|set| families.map(|family| Some((set, family.on(set.clone()).ok()?))))
        .flatten()
    {
        let (set, regularizer) = regularizer;
        let mut start = vec![0.0; set.dim()];
        regularizer.choice(&[0.3, -0.4, 0.1][..set.dim()], &mut start);
        for (schedule, adversary) in
            (0..5 * ADVERSARIES).map(|case| (schedules[case % 5], case / 5))
        {
            let plain = MirrorDescent::new(regularizer.clone()).with_schedule(schedule).unwrap();
            let mut learners = vec![
                plain.clone(),
                plain.clone().with_foresight(Foresight::Optimistic),
                plain.clone().start_at(&start).unwrap(),
            ];
            if schedule == power(0.1, 0.0) {
                learners.push(plain.clone().with_update(Update::Lazy));
            }
            if schedule == power(0.1, 0.0) || !regularizer.is_steep() {
                learners.push(plain.with_update(Update::Greedy));
            }
            learners.into_iter().for_each(|learner| _ = face(learner, set, adversary, 300, 1));
        }
    }
}

#[test]
fn random_learners_keep_their_bounds_on_average() {
    let learners: [fn(u64) -> AnyLearner; 2] = [
        |seed| PerturbedLeader::new(3, seed).unwrap().into(),
        |seed| Exp3::new(3, [-1.0, 1.0], seed).unwrap().into(),
    ];
    for learner in learners {
        let shares = [0, 2, 3, 4].map(|adversary| {
            let runs = (100..140).map(|seed| face(learner(seed), &simplex(3), adversary, 1000, 1));
            runs.map(|[regret, bound]| regret / bound).sum::<f64>() / 40.0
        });
        assert!(
            shares.iter().all(|&share| share <= 1.0) && shares.iter().any(|&share| share > 0.1),
            "{shares:?}"
        );
    }
}

#[test]
fn fictitious_play_has_no_bound_because_it_can_be_led_on() {
    let (mut learner, mut regret) = (FictitiousPlay::new(2).unwrap(), Regret::new(simplex(2)));
    for _ in 0..1000 {
        let payoffs = [learner.action()[1], learner.action()[0]];
        regret.observe(learner.action(), &payoffs).unwrap();
        learner.observe(&payoffs).unwrap();
    }
    assert!(regret.external() == 500.0 && learner.regret_bound().is_none());
}

#[test]
fn the_three_schedules() {
    let per_round = |schedule, rounds: usize| {
        face(weights(2).with_schedule(schedule).unwrap(), &simplex(2), 1, rounds, 0)
            .map(|total| total / rounds as f64)
    };
    // With k^(−½) regret falls like the rate; with a constant rate it settles at a share of the rate.
    let root =
        [400, 40_000].map(|rounds| per_round(Schedule::Power { initial: 1.0, decay: 0.5 }, rounds));
    assert!((0..2).all(|kind| (9.0..11.0).contains(&(root[0][kind] / root[1][kind]))), "{root:?}");
    let [regret, bound] = per_round(Schedule::Power { initial: 0.1, decay: 0.0 }, 40_000);
    assert!((regret - 0.1f64.tanh() / 2.0).abs() < 1e-4 && (bound - 0.05).abs() < 1e-3);

    // With 1/(kε) it plays the logit of the average payoffs over ε, which gives up at most ε ln K.
    let mut smooth =
        weights(2).with_schedule(Schedule::Power { initial: 1.0 / 0.5, decay: 1.0 }).unwrap();
    (0..10_000).for_each(|_| smooth.observe(&[1.0, 0.0]).unwrap());
    assert!((smooth.action()[1] - 1.0 / (1.0 + 2f64.exp())).abs() < 1e-12);
    assert!((smooth.regret_bound().unwrap().total / 10_000.0 - 0.5 * 2f64.ln()).abs() < 1e-3);
}

#[test]
fn defaults_ignore_the_unit_and_the_offset() {
    for unit in [2f64.powi(-900), 1.0, 2f64.powi(900)] {
        for (index, (mut plain, mut moved)) in
            line_up(4, 1).into_iter().zip(line_up(4, 1)).enumerate()
        {
            let mut random = ChaCha8Rng::seed_from_u64(2);
            for _ in 0..200 {
                let payoffs = [(); 4].map(|()| f64::from(random.random_range(0..1000)));
                let offset = f64::from(random.random_range(-1_000_000..1_000_000));
                plain.observe(&payoffs).unwrap();
                moved.observe(&payoffs.map(|payoff| unit * (payoff + offset))).unwrap();
                assert!(
                    sup_distance(plain.action(), moved.action()) < 1e-9,
                    "learner {index}, unit {unit:e}"
                );
            }
        }
    }
}

#[test]
fn a_saved_learner_goes_on_exactly_and_a_refused_round_changes_nothing() {
    for mut learner in
        line_up(3, 5).into_iter().chain([Exp3::new(3, [-1.0, 1.0], 5).unwrap().into()])
    {
        let (mut resumed, mut random) = (learner.clone(), ChaCha8Rng::seed_from_u64(3));
        for round in 1..100 {
            assert_eq!(resumed.observe(&[0.0]), Err(PayoffError::Length { expected: 3, found: 1 }));
            assert!(resumed.observe(&[0.0, f64::NAN, 0.0]).is_err());
            resumed = serde_json::from_str(&serde_json::to_string(&resumed).unwrap()).unwrap();
            let payoffs = attack(3, round, learner.action(), &mut random);
            [&mut learner, &mut resumed]
                .into_iter()
                .for_each(|each| each.observe(&payoffs).unwrap());
            assert_eq!(
                (learner.action(), learner.regret_bound()),
                (resumed.action(), resumed.regret_bound())
            );
        }
    }
}

#[test]
fn regrets_agree_with_their_definitions() {
    let (mut regret, mut random) = (Regret::new(simplex(3)), ChaCha8Rng::seed_from_u64(4));
    let (mut learner, mut swaps, mut totals) = (weights(3), [[0.0; 3]; 3], [0.0; 3]);
    for round in 1..500 {
        let (action, payoffs) =
            (learner.action().to_vec(), attack(3, round, learner.action(), &mut random));
        for to in 0..3 {
            totals[to] += payoffs[to] - dot(&action, &payoffs);
            (0..3).for_each(|from| swaps[from][to] += action[from] * (payoffs[to] - payoffs[from]));
        }
        regret.observe(&action, &payoffs).unwrap();
        learner.observe(&payoffs).unwrap();
    }
    let largest = |values: [f64; 3]| values.into_iter().fold(f64::MIN, f64::max);
    let expected = [largest(totals), largest(swaps.map(largest)), swaps.map(largest).iter().sum()];
    assert!(
        sup_distance(
            &[regret.external(), regret.internal().unwrap(), regret.swap().unwrap()],
            &expected
        ) < 1e-11
    );
}

/// Users keep such files, so this one is never written again.
#[test]
fn learners_saved_in_version_1_still_go_on() {
    for line in include_str!("saved_learners_v1.jsonl").lines() {
        let (mut learner, next): (AnyLearner, Vec<f64>) = serde_json::from_str(line).unwrap();
        learner.observe(&[0.25, 1.0]).unwrap();
        assert!(gamedyn_core::sup_distance(learner.action(), &next) < 1e-12, "{line}");
    }
}
