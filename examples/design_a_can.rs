//! The cheapest can that holds a litre, and what each requirement costs.

use std::f64::consts::PI;

use gamedyn::games::NonlinearGame;
use gamedyn::geometry::Manifold;
use gamedyn::solvers::nonlinear::NonlinearSolver;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The radius and the height are in centimetres, and a hand must fit round it.
    let shapes = Manifold::new(2)
        .equalities(|x| vec![PI * x[0] * x[0] * x[1] - 1000.0])
        .inequalities(|x| vec![4.5 - x[0], x[0], x[1]]);
    let metal = NonlinearGame::minimization(shapes, |x| 2.0 * PI * x[0] * (x[0] + x[1]))?;
    let best = NonlinearSolver::new().equilibrium(&metal)?.point;
    println!(
        "radius and height {:.2?} take {:.1} cm²: {:?}",
        &best.profile[0], -best.payoffs[0], best.standing
    );
    println!(
        "one more cm³ costs {:.3} cm²; one more cm of radius saves {:.1}",
        best.multipliers[0][0], best.multipliers[0][1]
    );
    Ok(())
}
