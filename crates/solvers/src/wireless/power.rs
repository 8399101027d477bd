//! The power game, by each method.

use gamedyn_core::vector::scale;
use gamedyn_core::{ConvexGame, Domain, Game, Potential, Profile, vectorized};
use gamedyn_games::wireless::{PowerGame, Wireless};

use super::watch::Watch;
use super::{Method, forest};
use crate::stopping::Referee;
use crate::{Solution, SolveError};

pub(super) fn solve(
    game: &PowerGame,
    method: Method,
    referee: &mut Referee,
) -> Result<Solution, SolveError> {
    let (mut judged, channels) = (game.clone(), game.channels());
    let budgets = Vec::from_iter(game.sets().iter().map(Domain::radius));
    let mut profile = Profile::zeros(game.layout());
    if method == Method::Fastest {
        let gain =
            |user: usize, channel: usize| budgets[user] * game.gains()[user * channels + channel];
        let (shares, links) = forest::solve([budgets.len(), channels], gain, referee);
        profile.flat_mut().copy_from_slice(&shares);
        for (powers, budget) in profile.flat_mut().chunks_mut(channels).zip(&budgets) {
            scale(powers, budget / powers.iter().sum::<f64>());
        }
        let gap = judged.gap(&profile)?;
        return Ok(referee.solution(profile, gap, links));
    }
    profile
        .flat_mut()
        .chunks_mut(channels)
        .zip(&budgets)
        .for_each(|(powers, budget)| powers.fill(budget / channels as f64));
    let mut filling = Filling::new(game, profile.flat());
    let mut watch = Watch::default();
    let mut sweeps = 0;
    loop {
        sweeps += 1;
        let change = filling.sweep(game, profile.flat_mut(), method == Method::Sequential);
        if watch.is_due(change, referee) {
            let gap = watch.note(change, judged.gap(&profile)?);
            if let Some(status) = referee.verdict(sweeps, gap, || -judged.potential(profile.flat()))
            {
                return Ok(Solution { status, ..referee.solution(profile, gap, sweeps) });
            }
            filling.add_up(game, profile.flat());
        }
    }
}

/// Water-filling: a user's best reply is the projection of its powers less each channel's total over its gain.
struct Filling {
    /// Each channel's noise and signals, now and at the start of the sweep.
    totals: [Vec<f64>; 2],
    /// The inverse of each gain.
    depths: Vec<f64>,
    scratch: [Vec<f64>; 2],
}

impl Filling {
    fn new(game: &PowerGame, powers: &[f64]) -> Self {
        let zeros = [(); 2].map(|()| vec![0.0; game.channels()]);
        let depths = game.gains().iter().map(|gain| (1.0 / gain).min(1e250)).collect();
        let mut filling = Self { totals: zeros.clone(), depths, scratch: zeros };
        filling.add_up(game, powers);
        filling
    }

    fn add_up(&mut self, game: &PowerGame, powers: &[f64]) {
        self.totals[0].fill(1.0);
        for (gains, powers) in
            game.gains().chunks(game.channels()).zip(powers.chunks(game.channels()))
        {
            self.totals[0]
                .iter_mut()
                .zip(gains.iter().zip(powers))
                .for_each(|(total, (g, p))| *total += g * p);
        }
    }

    /// Lets every user reply: in turn, or all to the same totals. Gives the largest relative change of a total.
    fn sweep(&mut self, game: &PowerGame, powers: &mut [f64], is_in_turn: bool) -> f64 {
        let ([totals, before], [floors, reply]) = (&mut self.totals, &mut self.scratch);
        before.copy_from_slice(totals);
        vectorized(
            #[inline(always)]
            || {
                for (set, own) in game.sets().iter().zip(game.layout().ranges()) {
                    let (gains, depths, powers) =
                        (&game.gains()[own.clone()], &self.depths[own.clone()], &mut powers[own]);
                    let heard = if is_in_turn { &*totals } else { &*before };
                    for (floor, ((power, total), depth)) in
                        floors.iter_mut().zip(powers.iter().zip(heard).zip(depths))
                    {
                        *floor = power - total * depth;
                    }
                    set.project(floors, reply);
                    for (((total, power), reply), gain) in
                        totals.iter_mut().zip(powers).zip(&*reply).zip(gains)
                    {
                        (*total, *power) = (*total + gain * (reply - *power), *reply);
                    }
                }
            },
        );
        totals
            .iter()
            .zip(&*before)
            .map(|(now, before)| (now / before - 1.0).abs())
            .fold(0.0, f64::max)
    }
}
