//! A regulariser of your own runs with the dynamics and the analysis as they are.
//!
//! This one is Hellinger's, F(x) = −√(r² − ‖x‖²), a steep regulariser on the ball.

use gamedyn::analysis::{Monotone, Stability, rest_points_under, weighted_coupling};
use gamedyn::dynamics::rules::Gradient;
use gamedyn::dynamics::{DirectFlow, ScoreFlow, Simulation};
use gamedyn::games::FormulaGame;
use gamedyn::geometry::{Ball, Hessian};
use gamedyn::vector::{dot, sup_distance};
use gamedyn::{Convexity, Domain, Norm, Profile, Regularizer};

#[derive(Clone)]
struct Hellinger(Ball);

impl Regularizer for Hellinger {
    fn domain(&self) -> &dyn Domain {
        &self.0
    }

    fn value(&self, x: &[f64]) -> f64 {
        -(self.0.radius().powi(2) - dot(x, x)).max(0.0).sqrt()
    }

    fn choice(&self, scores: &[f64], x: &mut [f64]) {
        let scale = self.0.radius() / (1.0 + dot(scores, scores)).sqrt();
        x.iter_mut().zip(scores).for_each(|(x, y)| *x = scale * y);
    }

    fn score(&self, x: &[f64], scores: &mut [f64]) {
        let depth = -self.value(x);
        scores.iter_mut().zip(x).for_each(|(y, x)| *y = x / depth);
    }

    fn range(&self) -> f64 {
        self.0.radius()
    }

    fn convexity(&self) -> Convexity {
        Convexity { modulus: 1.0 / self.0.radius(), norm: Norm::Euclidean }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A hunter and its prey in a round field. Both would also rather stay near home.
    let field = Ball::new(2, 1.0)?;
    let game = FormulaGame::continuous(vec![field.into(); 2], |p| {
        let closeness = p[0] * p[2] + p[1] * p[3];
        let away =
            |x: usize, home: [f64; 2]| (p[x] - home[0]).pow(2.0) + (p[x + 1] - home[1]).pow(2.0);
        vec![closeness - away(0, [0.5, 0.0]), -closeness - away(2, [0.0, 0.5])]
    })?;
    let regularizers = [Hellinger(field), Hellinger(field)];

    let rest = rest_points_under(&game, &regularizers)?.points.remove(0);
    println!("rest point {:.3?}, eigenvalues {:.3?}", rest.profile.flat(), rest.local.eigenvalues);
    assert_eq!(rest.local.stability, Stability::Stable);

    let (start, simulation): (Profile, _) =
        ("-0.9,0/0.6,-0.7".parse()?, Simulation::until(15.0).samples(200));
    let mut flow = ScoreFlow::new(game.clone(), regularizers.clone())?;
    let (reader, mut coupling) = (flow.clone(), Monotone::default());
    let end = simulation.observe(&mut flow, &start, |now| {
        let scores = reader.scores(now.time, now.state).expect("it is this flow's state");
        coupling.observe(
            now.time,
            weighted_coupling(&regularizers, &[1.0], &rest.profile, &scores).unwrap_or(f64::NAN),
        );
    })?;
    println!(
        "learning ends at {:.3?}; the coupling fell by {:.3}",
        end.profile.flat(),
        coupling.largest_fall.0
    );
    assert!(
        coupling.never_rose(1e-9) && sup_distance(end.profile.flat(), rest.profile.flat()) < 1e-6
    );

    // Its metric needs no further code, and gives the same flow.
    let mut hessian = DirectFlow::new(game, regularizers.map(Hessian).map(Gradient))?;
    let early = Simulation::until(1.0);
    let apart = sup_distance(
        early.run(&mut hessian, &start)?.profile.flat(),
        early.run(&mut flow, &start)?.profile.flat(),
    );
    println!("the Hessian flow differs by {apart:.0e}");
    assert!(apart < 1e-7);
    Ok(())
}
