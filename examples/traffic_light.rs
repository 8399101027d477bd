//! What is a traffic light worth? Compare a crossing's Nash equilibria with its best correlated one.

use gamedyn::analysis::Concept;
use gamedyn::games::FiniteGame;
use gamedyn::solvers::finite::FiniteSolver;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Each driver waits or goes.
    let mut crossing = FiniteGame::bimatrix([[6.0, 2.0], [7.0, 0.0]], [[6.0, 7.0], [2.0, 0.0]])?;
    for profile in FiniteSolver::new().all(&crossing)?.profiles {
        println!(
            "they go with chances {:.2} and {:.2}, and get {:.2?}",
            profile[0][1],
            profile[1][1],
            crossing.utilities(&profile)?
        );
    }
    let light = FiniteSolver::new().correlated(&crossing, Concept::Correlated)?;
    println!("a light that shows {:.2?} gives them {:.2?}", light.distribution, light.payoffs);
    Ok(())
}
