use faer::{Mat, c64};
use gamedyn_analysis::Sampler;
use gamedyn_core::{ConvexGame, Profile, dot};
use gamedyn_games::GameError;
use gamedyn_games::wireless::{MimoGame, PowerGame, Rayleigh, Wireless};

use crate::{assert_close, gaussian, uneven};

fn check_gradients_and_potential(mut game: impl Wireless) {
    let mut sampler = Sampler::new(game.sets(), 1);
    let [here, other] = [(); 2].map(|()| {
        let (mut point, mut count) = (sampler.sample(), 1.0);
        for more in (0..20).map(|_| sampler.sample()) {
            count += 1.0;
            point
                .flat_mut()
                .iter_mut()
                .zip(more.flat())
                .for_each(|(x, more)| *x += (more - *x) / count);
        }
        point
    });
    let (mut gradients, rates) = (here.clone(), game.rates(&here).unwrap());
    game.evaluate(here.flat(), gradients.flat_mut());
    assert_close(rates.successive.iter().sum(), rates.sum_capacity, 1e-14);
    assert_close(rates.successive[0], rates.own[0], 1e-13);
    assert!(rates.own.iter().sum::<f64>() < rates.sum_capacity);
    for (user, own) in here.layout().ranges().enumerate().filter(|(_, own)| own.len() > 1) {
        let moved = |share: f64| {
            let mut moved = here.clone();
            own.clone().for_each(|at| {
                moved.flat_mut()[at] += share * (other.flat()[at] - here.flat()[at])
            });
            (game.rates(&moved).unwrap().own[user], game.potential(moved.flat()))
        };
        let [behind, ahead, far] = [-1e-4, 1e-4, 1.0].map(moved);
        let slope = dot(&gradients[user], &other[user]) - dot(&gradients[user], &here[user]);
        assert_close((ahead.0 - behind.0) / 2e-4, slope, 1e-6);
        assert_close(far.0 - rates.own[user], far.1 - rates.sum_capacity, 1e-10);
    }
}

#[test]
fn gradients_match_differences_and_the_potential_is_exact() {
    check_gradients_and_potential(uneven());
    check_gradients_and_potential(Rayleigh::default().power(0).unwrap());
}

#[test]
fn coloured_noise_matches_the_determinants() {
    let (white, root) = (uneven(), gaussian(3, 3, 9));
    let noise = &root * root.adjoint();
    let coloured = white.clone().with_noise(noise.as_ref()).unwrap();
    let profile = Sampler::new(white.sets(), 2).sample();
    let mut total = noise.clone();
    for (own, covariance) in white.antennas().ranges().zip(white.covariances(&profile)) {
        let channel = white.channels().subcols(own.start, own.len());
        total += channel * covariance * channel.adjoint();
    }
    assert_close(
        coloured.rates(&profile).unwrap().sum_capacity,
        (total.determinant() / noise.determinant()).re.ln(),
        1e-12,
    );
    assert_eq!(white.with_noise(root.as_ref()).unwrap_err(), GameError::Noise);
}

#[test]
fn rates_keep_their_digits_for_users_far_apart() {
    let power = PowerGame::new([[1e20], [1e-5]], &[1.0, 1.0], &[1.0]).unwrap();
    let mimo = MimoGame::new(
        &[1e10, 1e-5f64.sqrt()]
            .map(|size| Mat::from_fn(2, 1, |row, _| c64::new(0.0, [0.6, 0.8][row] * size))),
        &[1.0, 1.0],
    );
    let profile: Profile = "1/1".parse().unwrap();
    for rates in [power.rates(&profile).unwrap(), mimo.unwrap().rates(&profile).unwrap()] {
        assert_close(rates.own[0], (1e20f64 / (1.0 + 1e-5)).ln(), 1e-13);
        assert_close(rates.successive[1], 1e-5f64.ln_1p(), 1e-13);
        assert_close(rates.own[1], 1e-25, 1e-5);
    }
}

#[test]
fn fading_has_the_stated_power_and_correlation() {
    let rayleigh = Rayleigh { users: 100, receive: 100, ..Rayleigh::default() };
    let games = Vec::from_iter(rayleigh.fading_mimo(0.8).unwrap().take(3));
    assert_close(games[2].channels().squared_norm_l2() / 20_000.0, 1.0, 0.03);
    let overlap =
        (games[2].channels().adjoint() * games[1].channels()).diagonal().column_vector().sum();
    assert_close(overlap.re / 20_000.0, 0.8, 0.03);
    assert!(
        Rayleigh { users: 0, ..rayleigh }.mimo(0).is_err()
            && Rayleigh { receive: 1 << 40, ..rayleigh }.power(0).is_err()
    );
}
