//! How much do more antennas add, from a weak signal to a strong one?

use gamedyn::games::wireless::Rayleigh;
use gamedyn::solvers::wireless::WirelessSolver;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "ergodic capacity of four users, in bits\n  dB   2 antennas    4 antennas    8 antennas"
    );
    for decibels in (-10..=30).step_by(10) {
        print!("{decibels:4}");
        for receive in [2, 4, 8] {
            let fading = Rayleigh {
                receive,
                budget: 10f64.powf(f64::from(decibels) / 10.0),
                ..Rayleigh::default()
            };
            let mean = WirelessSolver::new().ergodic(500, |draw| fading.mimo(draw))?;
            let [bits, error] = [mean.sum_capacity, mean.standard_error.unwrap_or(0.0)]
                .map(|nats| nats / 2f64.ln());
            print!("{bits:7.2} ± {error:.2}");
        }
        println!();
    }
    Ok(())
}
