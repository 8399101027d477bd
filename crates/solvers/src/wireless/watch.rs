use crate::stopping::Referee;

/// Says when the gap is worth computing, from the size of each step, which costs nothing.
#[derive(Default)]
pub(super) struct Watch {
    steps: usize,
    /// The step at which the gap was last computed, and its ratio to that step's size.
    last: Option<(usize, f64)>,
}

impl Watch {
    pub(super) fn is_due(&mut self, change: f64, referee: &Referee) -> bool {
        self.steps += 1;
        let (last, ratio) = self.last.unwrap_or((0, 1e-4));
        let is_far = change * ratio > referee.target() && self.steps < 6 + last + last / 2;
        !is_far || referee.is_out_of_time()
    }

    /// Notes the `gap` after a step of this size, and gives it back.
    pub(super) fn note(&mut self, change: f64, gap: f64) -> f64 {
        self.last = Some((self.steps, gap / change));
        gap
    }
}
