//! What does selfish routing cost a city, and how much of it do tolls on a few streets win back?

use gamedyn::games::congestion::{City, CongestionGame};
use gamedyn::solvers::roads::RoadSolver;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let city = City { side: 30, zones: 120, trips_per_crossing: 120.0, seed: 1 }.generate()?;
    let anarchy = RoadSolver::new().price_of_anarchy(&city)?;
    let (selfish, best) = (anarchy.equilibrium.total_cost, anarchy.optimum.total_cost);
    println!("price of anarchy: {:.4}", anarchy.price);

    let tolls = city.marginal_tolls(&anarchy.optimum.loads)?;
    for least in [0.5, 0.3, 0.2, 0.1, 0.0] {
        let charged = |link: usize| if tolls[link] > least { tolls[link] } else { 0.0 };
        let network = city.network().with_links(|index, link| link.toll = charged(index))?;
        let tolled = CongestionGame::new(network, city.classes())?;
        let solution = RoadSolver::new().warm_start(&anarchy.equilibrium).equilibrium(&tolled)?;
        // Tolls are a transfer, not a loss, so the flows are judged by time alone.
        let saved = (selfish - city.total_cost(&solution.flows())?) / (selfish - best);
        let streets = tolls.iter().filter(|&&toll| toll > least).count();
        println!("tolls on {streets:4} streets win back {:4.0}% of the loss", 100.0 * saved);
    }
    Ok(())
}
