//! The road features through the library, on a generated town and city.

use criterion::Criterion;
use gamedyn::dynamics::{ScoreFlow, Simulation};
use gamedyn::formats::{RoadOptions, tntp};
use gamedyn::games::congestion::{City, CongestionGame, RouteSet};
use gamedyn::solvers::roads::{Method, RoadSolver};
use gamedyn_benches::Result;

fn main() -> Result {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let town = City { side: 20, zones: 40, trips_per_crossing: 150.0, seed: 11 }.generate()?;
    solving(&mut criterion, "town", &town)?;
    solving(&mut criterion, "city", &City { side: 60, zones: 400, ..City::default() }.generate()?)?;

    let mut routes = RouteSet::new(&town)?;
    routes.add(RoadSolver::new().equilibrium(&town)?.routes())?;
    let mut flow = ScoreFlow::replicator(routes.into_game())?;
    let start = flow.center();
    criterion.bench_function("town/exponential learning", |bencher| {
        bencher.iter(|| Simulation::until(10.0).run(&mut flow, &start).unwrap());
    });
    criterion.final_summary();
    Ok(())
}

fn solving(criterion: &mut Criterion, name: &str, game: &CongestionGame) -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("case_net.tntp");
    tntp::write_network(&file, game.network())?;
    let mut classes = game.classes();
    tntp::write_trips(folder.path().join("case_trips.tntp"), &classes[0])?;
    classes[0].trips.iter_mut().for_each(|trip| trip.rate *= 1.02);
    let busier = CongestionGame::new(game.network().clone(), classes)?;
    let solution = RoadSolver::new().equilibrium(game)?;

    let mut group = criterion.benchmark_group(name);
    let mut bench = |name: &str, job: &dyn Fn() -> Result| {
        group.bench_function(name, |bencher| bencher.iter(|| job().unwrap()));
    };
    bench("read", &|| keep(tntp::read(&file, &RoadOptions::default())?));
    bench("gap", &|| keep(game.gap(&solution.flows())?));
    bench("equilibrium", &|| keep(RoadSolver::new().equilibrium(game)?));
    bench("optimum", &|| keep(RoadSolver::new().optimum(game)?));
    bench("warm start", &|| keep(RoadSolver::new().warm_start(&solution).equilibrium(&busier)?));
    bench("frank-wolfe to 1e-3", &|| {
        keep(RoadSolver::new().method(Method::FrankWolfe).gap(1e-3).equilibrium(game)?)
    });
    bench("list routes", &|| keep(solution.routes().map(|route| route.links.len()).sum::<usize>()));
    Ok(())
}

/// Stops the compiler from skipping the work behind `value`.
fn keep<T>(value: T) -> Result {
    std::hint::black_box(value);
    Ok(())
}
