use crate::{Domain, Lanes, Layout, Shape, sup_norm, with_scratch};

/// Players who each maximise a payoff. A cost enters with a minus sign.
///
/// Methods take `&mut self` because a game owns its scratch memory. The first two define a game.
pub trait Game {
    /// Which coordinates of a profile belong to which player.
    fn layout(&self) -> &Layout;

    /// Writes Φ(x): the gradient of each player's payoff in that player's own coordinates.
    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]);

    /// Writes what learners respond to at `time`: Φ(x), unless the game changes with time.
    ///
    /// On a simplex it may leave out a constant that all strategies earn, and so keep more digits.
    #[inline(always)]
    fn incentives(&mut self, _time: f64, profile: &[f64], payoffs: &mut [f64]) {
        self.evaluate(profile, payoffs);
    }

    /// [`incentives`](Self::incentives) in a round of repeated play, where strategies are often
    /// sparse. `pure` has the action of each player whose strategy is known to be a single one.
    fn incentives_in_round(
        &mut self,
        time: f64,
        profile: &[f64],
        _pure: &[Option<usize>],
        payoffs: &mut [f64],
    ) {
        self.incentives(time, profile, payoffs);
    }

    /// [`incentives`](Self::incentives) in each lane.
    fn incentives_lanes(&mut self, time: Lanes, profile: &[Lanes], payoffs: &mut [Lanes]) {
        Lanes::one_by_one(profile, payoffs, |lane, profile, payoffs| {
            self.incentives(time.0[lane], profile, payoffs)
        });
    }

    /// Writes the derivatives of the incentives, column by column: ∂Φᵢ/∂xⱼ at j·dim + i.
    ///
    /// The default takes differences, to about ten digits, and does not step below a 0.
    fn jacobian(&mut self, profile: &[f64], jacobian: &mut [f64]) {
        let dim = profile.len();
        let size = sup_norm(profile.iter().copied());
        // The differences of an affine Φ are exact at any step, and a long one keeps rounding out.
        let step =
            if self.shape().is_affine { 1.0 } else { 1e-5 } * if size > 0.0 { size } else { 1.0 };
        with_scratch(2 * dim, |scratch| {
            let (moved, payoffs) = scratch.split_at_mut(dim);
            moved.copy_from_slice(profile);
            for (j, column) in jacobian.chunks_exact_mut(dim.max(1)).enumerate() {
                let (central, forward) =
                    ([(1.0, 0.5), (-1.0, -0.5)], [(0.0, -1.5), (1.0, 2.0), (2.0, -0.5)]);
                column.fill(0.0);
                for (steps, weight) in
                    if (0.0..step).contains(&profile[j]) { &forward[..] } else { &central[..] }
                {
                    moved[j] = profile[j] + steps * step;
                    self.incentives(0.0, moved, payoffs);
                    column
                        .iter_mut()
                        .zip(&*payoffs)
                        .for_each(|(slope, payoff)| *slope += weight * payoff / step);
                }
                moved[j] = profile[j];
            }
        });
    }

    /// Whether Φ may jump, as it does where a utility has a kink.
    fn has_jumps(&self) -> bool {
        false
    }

    /// What is known of the form of Φ, which lets an analysis prove what it could only sample.
    fn shape(&self) -> Shape {
        Shape::default()
    }
}

/// A game in which each player chooses from a convex set.
pub trait ConvexGame: Game {
    /// The kind of set that the players choose from.
    type Set: Domain;

    /// The players' sets, in order.
    fn sets(&self) -> &[Self::Set];
}

/// A game with a function W whose gradient in each player's coordinates is a positive multiple of Φ.
pub trait Potential: Game {
    /// W(x), which rises as players improve.
    fn potential(&mut self, profile: &[f64]) -> f64;
}
