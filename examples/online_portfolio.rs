//! Rebalance a portfolio every day, knowing nothing of the market, and compare with hindsight.

use gamedyn::Learner;
use gamedyn::dynamics::learners::MirrorDescent;
use gamedyn::games::minimization;
use gamedyn::geometry::Simplex;
use gamedyn::solvers::convex::Descent;
use gamedyn::vector::dot;

/// What a unit in cash, a volatile stock and a steady one is worth a day later.
fn growth(day: u32) -> [f64; 3] {
    [1.0, (0.3 * (2.3 * f64::from(day)).sin()).exp(), 1.0005]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut investor, mut earned) = (MirrorDescent::exponential_weights(3)?, 0.0);
    for prices in (0..2000).map(growth) {
        let factor = dot(investor.action(), &prices);
        earned += factor.ln();
        // The gradient of the day's logarithmic return.
        investor.observe(&prices.map(|price| price / factor))?;
    }

    let mut hindsight = minimization(Simplex::new(3, 1.0)?, |mix, gradient| {
        gradient.fill(0.0);
        for prices in (0..2000).map(growth) {
            (0..3).for_each(|asset| gradient[asset] -= prices[asset] / dot(mix, &prices));
        }
    });
    let best =
        Descent::new(300).run(&mut hindsight, MirrorDescent::exponential_weights(3)?)?.average;
    let most: f64 = (0..2000).map(|day| dot(&best, &growth(day)).ln()).sum();
    let bound = investor.regret_bound().map_or(f64::NAN, |bound| bound.total);
    println!("log return {earned:.1}; the best fixed mix {best:.2?} has {most:.1}");
    println!("the difference was sure to be at most {bound:.1}");
    Ok(())
}
