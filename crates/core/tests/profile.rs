//! Profiles as text, and gaps as ratios.

use gamedyn_core::{Profile, relative_gap};

#[test]
fn text_and_lists_give_the_same_profile() {
    let profile: Profile = " 0.5, 0.5 / 1,0,0".parse().unwrap();
    assert_eq!(profile, Profile::from(vec![vec![0.5, 0.5], vec![1.0, 0.0, 0.0]]));
    assert_eq!((profile.layout().players(), profile.layout().dim()), (2, 5));
}

#[test]
fn an_entry_that_is_no_number_is_named() {
    for (text, entry) in [("1,x", "`x`"), ("1,,2", "``"), ("nan", "`nan`"), ("1/inf", "`inf`")] {
        assert!(text.parse::<Profile>().unwrap_err().to_string().starts_with(entry));
    }
}

#[test]
fn no_gain_is_no_gap_at_any_scale() {
    assert_eq!(relative_gap(0.0, 0.0), 0.0);
    assert_eq!(relative_gap(-1e-17, 1.0), 0.0);
    assert_eq!(relative_gap(1.0, 4.0), 0.25);
    assert_eq!(relative_gap(1.0, 0.0), f64::INFINITY);
    assert!(relative_gap(f64::NAN, 1.0).is_nan());
}
