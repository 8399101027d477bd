use crate::{Domain, Layout};

/// Players who each maximise a payoff. A cost enters with a minus sign.
///
/// Methods take `&mut self` because a game owns its scratch memory.
pub trait Game {
    /// Which coordinates of a profile belong to which player.
    fn layout(&self) -> &Layout;

    /// Writes Φ(x): the gradient of each player's payoff in that player's own coordinates.
    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]);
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
