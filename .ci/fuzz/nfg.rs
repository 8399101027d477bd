//! A game that is read keeps its payoffs when it is written and read again.
#![no_main]

use gamedyn_formats::nfg;
use gamedyn_fuzz::saved;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = saved("game.nfg", bytes);
    let Ok((game, names)) = nfg::read(&path) else { return };
    nfg::write(&path, &game, &names).unwrap();
    let (again, _) = nfg::read(&path).unwrap();
    assert_eq!(game.actions(), again.actions());
    for player in 0..game.actions().len() {
        for outcome in 0..game.outcome_count() {
            assert_eq!(game.payoff(player, outcome), again.payoff(player, outcome));
        }
    }
});
