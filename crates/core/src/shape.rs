/// Facts about a game's evaluation Φ. `false` means not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// Φ is an affine function of the profile.
    pub is_affine: bool,
    /// A strategy that nothing improves to first order is a best reply. So it is in finite and
    /// population games, and where each payoff is concave in the player's own strategy.
    pub is_concave: bool,
    /// Φ is the gradient of one function.
    pub has_potential: bool,
    /// ⟨Φ(x) − Φ(z), x − z⟩ ≤ 0 for all x and z.
    pub is_dissipative: bool,
}

impl Shape {
    /// Sets [`is_affine`](Self::is_affine).
    pub fn affine(self, is_affine: bool) -> Self {
        Self { is_affine, ..self }
    }

    /// Sets [`is_concave`](Self::is_concave).
    pub fn concave(self, is_concave: bool) -> Self {
        Self { is_concave, ..self }
    }

    /// Sets [`has_potential`](Self::has_potential).
    pub fn potential(self, has_potential: bool) -> Self {
        Self { has_potential, ..self }
    }

    /// Sets [`is_dissipative`](Self::is_dissipative).
    pub fn dissipative(self, is_dissipative: bool) -> Self {
        Self { is_dissipative, ..self }
    }
}
