//! Choose among three headlines by their clicks alone, and keep the learner as JSON between days.

use gamedyn::Bandit;
use gamedyn::dynamics::learners::Exp3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut saved = serde_json::to_string(&Exp3::new(3, [0.0, 1.0], 7)?)?;
    for day in 1..=5 {
        let mut editor: Exp3 = serde_json::from_str(&saved)?;
        for visitor in 0..2000 {
            let is_click = (f64::from(visitor) * 0.618).fract() < [0.2, 0.3, 0.25][editor.arm()];
            editor.reward(f64::from(is_click))?;
        }
        println!("after day {day} the headlines are shown with chances {:.2?}", editor.chances());
        saved = serde_json::to_string(&editor)?;
    }
    Ok(())
}
