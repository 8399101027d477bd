//! A game of your own, from a closure: solve it, classify it, and draw it.

use gamedyn::analysis::{Finding, dissipativity};
use gamedyn::games::{ClosureGame, Names};
use gamedyn::geometry::Simplex;
use gamedyn::plot::{Figure, Portrait};
use gamedyn::solvers::convex::ConvexSolver;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Cars slow buses too, and cycling is safer in numbers.
    let mut commute =
        ClosureGame::population([Simplex::new(3, 1.0)?], |shares: &[f64], payoffs: &mut [f64]| {
            let [car, bus, bike] = [shares[0], shares[1], shares[2]];
            payoffs.copy_from_slice(&[
                -15.0 - 40.0 * car * car,
                -22.0 - 10.0 * car - 8.0 * bus,
                -36.0 + 14.0 * bike,
            ]);
        });
    let solution = ConvexSolver::new().equilibrium(&commute)?;
    println!("car, bus, bike: {:.3?}, with a gap of {:.0e}", &solution.profile[0], solution.gap);
    if let Finding::Refuted { .. } = dissipativity(&mut commute) {
        println!("it is not dissipative, so there may be other equilibria");
    }

    let names = Names {
        strategies: vec![["car", "bus", "bike"].map(String::from).to_vec()],
        ..Names::default()
    };
    let path = std::env::temp_dir().join("commute.svg");
    Figure::from(Portrait::of_replicator(&commute, &names)?).save(&path)?;
    println!("the portrait is in {}", path.display());
    Ok(())
}
