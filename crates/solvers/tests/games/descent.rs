use gamedyn_core::{Domain, Status};
use gamedyn_dynamics::learners::{Foresight, MirrorDescent, Schedule, Update};
use gamedyn_games::{FormulaGame, minimization};
use gamedyn_geometry::{Ball, Bounds, Budget, Euclidean, Family, Set, Simplex};
use gamedyn_solvers::convex::Descent;

use crate::assert_near;

const TARGET: [f64; 3] = [0.5, 0.3, 0.2];

/// It has a kink at its minimum, which is 0.
fn cost(x: &[f64]) -> f64 {
    x.iter().zip(TARGET).map(|(x, target)| (x - target).abs()).sum()
}

#[test]
fn the_excess_is_below_the_certificate_and_that_below_the_bound() {
    let sets: [Set; 4] = [
        Simplex::new(3, 1.0).unwrap().into(),
        Budget::new(3, 2.0).unwrap().into(),
        Bounds::new([[-1.0, 1.0]; 3]).unwrap().into(),
        Ball::new(3, 1.0).unwrap().into(),
    ];
    for set in sets {
        let mut game = FormulaGame::minimization(set.clone(), |x| {
            (0..3).map(|i| (x[i] - TARGET[i]).abs()).sum()
        })
        .unwrap();
        for regularizer in [Family::Entropy, Family::Euclidean]
            .map(|family| family.on(set.clone()))
            .into_iter()
            .flatten()
        {
            for update in [Update::Cumulative, Update::Lazy, Update::Greedy] {
                let learner = MirrorDescent::new(regularizer.clone()).with_update(update);
                let end = Descent::new(20_000).run(&mut game, learner).unwrap();
                let bound = end.bound.unwrap();
                assert!(set.contains(&end.average, 1e-12));
                assert!(
                    cost(&end.average) <= end.certificate + 1e-12
                        && end.certificate <= bound
                        && bound < 0.1,
                    "{set:?}: {end:?}"
                );
            }
        }
    }
}

#[test]
fn gradient_descent_follows_its_recurrence() {
    let space = Bounds::space(1).unwrap();
    let mut game = minimization(space.clone(), |x, gradient| gradient[0] = x[0] - 1.0);
    let learner = MirrorDescent::new(Euclidean(space)).with_update(Update::Greedy);
    let learner = learner.with_schedule(Schedule::Power { initial: 0.5, decay: 0.0 }).unwrap();
    let end = Descent::new(4).run(&mut game, learner).unwrap();
    assert_near(
        &[end.last[0], end.average[0]],
        &[15.0 / 16.0, (0.0 + 0.5 + 0.75 + 0.875) / 4.0],
        1e-15,
    );
    assert!(
        end.certificate.is_infinite()
            && (end.average[0] - 1.0).powi(2) / 2.0 <= end.excess_over(&[1.0])
    );
}

#[test]
fn foresight_is_faster_on_a_smooth_cost() {
    let steps = |foresight| {
        let simplex = Simplex::new(3, 1.0).unwrap();
        let mut game = minimization(simplex, |x, gradient| {
            (0..3).for_each(|i| gradient[i] = x[i] - [0.8, 0.4, -0.2][i])
        });
        let learner = MirrorDescent::exponential_weights(3).unwrap().with_foresight(foresight);
        let end = Descent::new(1_000_000).gap(1e-4).run(&mut game, learner).unwrap();
        assert_eq!(end.status, Status::Converged);
        assert_near(&end.average, &[0.7, 0.3, 0.0], 1.5e-2);
        end.iterations
    };
    assert!(
        steps(Foresight::Optimistic).max(steps(Foresight::Extragradient)) < steps(Foresight::None)
    );
}
