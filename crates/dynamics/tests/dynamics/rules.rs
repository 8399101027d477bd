//! Projection, responses and revision protocols, where they can be solved by hand.

use gamedyn_core::player_gains;
use gamedyn_dynamics::rules::{Protocol, Revision, Rule, SmoothResponse};
use gamedyn_dynamics::{DirectFlow, DynamicsError, Simulation};
use gamedyn_games::classics::{cournot, rock_paper_scissors};
use gamedyn_games::{ClosureGame, SymmetricGame};
use gamedyn_geometry::{Ball, Entropy, Set, Simplex};
use gamedyn_integrators::{IntegrationError, Method};

use crate::{assert_near, end, profile};

fn constant<const N: usize>(
    set: impl Into<Set>,
    values: [f64; N],
) -> ClosureGame<impl FnMut(&[f64], &mut [f64])> {
    ClosureGame::population([set], move |_, payoffs| payoffs.copy_from_slice(&values))
}

fn simplex(dim: usize, mass: f64) -> Simplex {
    Simplex::new(dim, mass).unwrap()
}

#[test]
fn projection_slides_along_the_face_it_hits() {
    // It moves at (−1, 0, 1) until time 0.2, and then at (0, −½, ½).
    let mut flow = DirectFlow::projection(constant(simplex(3, 1.0), [0.0, 1.0, 2.0])).unwrap();
    assert_near(&end(&mut flow, "0.2,0.5,0.3", 0.8)[0], &[0.0, 0.2, 0.8], 1e-8);
    assert_near(&end(&mut flow, "0.2,0.5,0.3", 1e4)[0], &[0.0, 0.0, 1.0], 1e-15);
}

#[test]
fn projection_turns_along_a_sphere() {
    // The angle θ to the push obeys θ' = −sin θ, so tan(θ/2) = e⁻ᵗ.
    let mut flow =
        DirectFlow::projection(constant(Ball::new(2, 1.0).unwrap(), [1.0, 0.0])).unwrap();
    assert_near(&end(&mut flow, "0,1", 1.0)[0], &[1f64.tanh(), 1.0 / 1f64.cosh()], 1e-3);
    assert_near(&end(&mut flow, "0,1", 40.0)[0], &[1.0, 0.0], 1e-12);
}

#[test]
fn projection_finds_cournots_equilibrium_from_a_corner() {
    let mut flow = DirectFlow::projection(cournot(3, 10.0, 2.0).unwrap()).unwrap();
    assert_near(end(&mut flow, "10/0/0", 50.0).flat(), &[2.0; 3], 1e-8);
}

#[test]
fn each_protocol_has_its_closed_form_against_constant_payoffs() {
    let (time, mass) = (2.0f64, 3.0);
    let root = (1.0f64 + 0.01).sqrt();
    for (protocol, worse, tolerance) in [
        (Protocol::BestResponse, (-time).exp(), 2e-4),
        (Protocol::Smith, (-time).exp(), 1e-9),
        (Protocol::BrownVonNeumannNash, 1.0 / (1.0 + time), 1e-9),
        // x' = x² − 1.1x + 0.05 = (x − a)(x − b).
        (
            Protocol::Mutation(0.1),
            {
                let (a, b) = ((1.1 - root) / 2.0, (1.1 + root) / 2.0);
                let ratio = (1.0 - a) / (1.0 - b) * (-root * time).exp();
                (a - b * ratio) / (1.0 - ratio)
            },
            1e-9,
        ),
    ] {
        let mut flow =
            DirectFlow::revision(constant(simplex(2, mass), [0.0, 1.0]), protocol).unwrap();
        assert_near(
            &end(&mut flow, "3,0", time)[0],
            &[mass * worse, mass * (1.0 - worse)],
            mass * tolerance,
        );
    }
}

#[test]
fn the_logit_response_approaches_the_logit() {
    let rule = SmoothResponse::new(Entropy::new(simplex(2, 1.0)).unwrap(), 0.5).unwrap();
    let mut flow = DirectFlow::new(constant(simplex(2, 1.0), [0.0, 1.0]), [rule]).unwrap();
    let logit = 1.0 / (1.0 + 2f64.exp());
    assert_near(
        &end(&mut flow, "1,0", 1.0)[0][..1],
        &[logit + (1.0 - logit) * (-1f64).exp()],
        1e-9,
    );
}

#[test]
fn revision_converges_in_a_dissipative_game_where_the_replicator_cycles() {
    // To first order Smith and Brown-von Neumann-Nash only turn, so their gaps fall like 1/t.
    let mut game = rock_paper_scissors(1.0, 1.0).unwrap();
    for (protocol, gap) in [
        (Protocol::BestResponse, 1e-4f64.sqrt()),
        (Protocol::Smith, 2e-2),
        (Protocol::BrownVonNeumannNash, 2e-2),
    ] {
        let shares =
            end(&mut DirectFlow::revision(game.clone(), protocol).unwrap(), "1,0,0", 200.0);
        assert!(
            player_gains(&mut game, shares.flat()).unwrap()[0] < gap,
            "{protocol:?}: {shares:?}"
        );
    }
}

#[test]
fn best_responders_stay_at_a_tie_and_refuse_adaptive_steps() {
    let mut flow = DirectFlow::revision(
        SymmetricGame::new([[1.0, 0.0], [0.0, 3.0]]).unwrap(),
        Protocol::BestResponse,
    )
    .unwrap();
    assert_eq!(end(&mut flow, "0.75,0.25", 5.0)[0], [0.75, 0.25]);
    let adaptive =
        Simulation::until(1.0).method(Method::default()).run(&mut flow, &profile("0.5,0.5"));
    assert_eq!(adaptive.unwrap_err(), IntegrationError::NeedsFixedStep.into());
    let on_boxes = DirectFlow::revision(cournot(2, 1.0, 0.0).unwrap(), Protocol::Smith);
    assert_eq!(on_boxes.unwrap_err(), DynamicsError::NeedsSimplex("a box"));
}

#[test]
fn smiths_running_sums_are_the_sums_over_pairs() {
    let payoffs = Vec::from_iter((0..40).map(|at| f64::from(at * 7 % 11) - 4.0));
    let shares = Vec::from_iter((0..40).map(|at| f64::from(at % 5) / 80.0));
    let mut velocity = [0.0; 40];
    Revision::new(&simplex(40, 1.0).into(), Protocol::Smith).unwrap().velocity(
        &shares,
        &payoffs,
        &mut velocity,
    );
    let flow = |from: usize, to: usize| shares[from] * (payoffs[to] - payoffs[from]).max(0.0);
    let net = |own| (0..40).map(|other| flow(other, own) - flow(own, other)).sum();
    assert_near(&velocity, &Vec::from_iter((0..40).map(net)), 1e-13);
}

#[test]
fn best_response_takes_long_steps_once_it_has_settled() {
    let mut flow =
        DirectFlow::revision(constant(simplex(2, 1.0), [1.0, 0.0]), Protocol::BestResponse)
            .unwrap();
    let mut run = |time| Simulation::until(time).run(&mut flow, &profile("0.2,0.8")).unwrap();
    assert_near(&run(3.0).profile[0][1..], &[0.8 * (-3f64).exp()], 3e-5);
    assert!(run(100.0).effort.steps < 50_000);
}
