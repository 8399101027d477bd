//! The methods' coefficients.

/// A Butcher tableau whose last row gives the step itself, so that its stage opens the next step.
pub(crate) struct Tableau {
    /// For each stage after the first, its time cᵢ and its weights aᵢⱼ on the earlier stages.
    pub rows: &'static [(f64, &'static [f64])],
    /// The weights of the error estimate on all stages.
    pub error: &'static [f64],
    pub order: i32,
}

pub(crate) const EULER: Tableau = Tableau { rows: &[(1.0, &[1.0])], error: &[], order: 1 };

#[rustfmt::skip]
pub(crate) const DORMAND_PRINCE_5: Tableau = Tableau {
    rows: &[
        (1.0 / 5.0, &[1.0 / 5.0]),
        (3.0 / 10.0, &[3.0 / 40.0, 9.0 / 40.0]),
        (4.0 / 5.0, &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0]),
        (8.0 / 9.0, &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0]),
        (1.0, &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0]),
        (1.0, &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0]),
    ],
    error: &[
        71.0 / 57600.0, 0.0, -71.0 / 16695.0, 71.0 / 1920.0, -17253.0 / 339200.0, 22.0 / 525.0, -1.0 / 40.0,
    ],
    order: 5,
};
