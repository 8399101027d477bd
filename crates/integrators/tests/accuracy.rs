//! Orders, dense output, events and failures, on equations with closed-form solutions.

use gamedyn_core::{Lanes, VectorField};
use gamedyn_integrators::{IntegrationError, Integrator, LaneIntegrator, Method};

/// The same equation in each of several coordinates.
struct Field(usize, fn(f64, f64) -> f64);

impl VectorField for Field {
    fn dim(&self) -> usize {
        self.0
    }

    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]) {
        velocity.iter_mut().zip(state).for_each(|(velocity, &y)| *velocity = self.1(time, y));
    }
}

/// y' = y cos t, whose solution is y₀ exp(sin t).
fn wave(dim: usize) -> Field {
    Field(dim, |time, y| y * time.cos())
}

fn adaptive(tolerance: f64) -> Vec<Method> {
    vec![
        Method::DormandPrince5 { tolerance },
        Method::DormandPrince8 { tolerance },
        #[cfg(feature = "ode_solvers")]
        Method::OdeSolvers5 { tolerance },
        #[cfg(feature = "ode_solvers")]
        Method::OdeSolvers8 { tolerance },
    ]
}

/// The errors at the end of one step and within it, of a length that break points force.
fn local_errors(method: Method, step: f64) -> [f64; 2] {
    let mut field = Field(1, |time, y| y * y * time.cos());
    let exact = |time: f64| 1.0 / (2.0 - time.sin());
    let mut integrator = Integrator::new(&mut field, method, -9.0, &[exact(-9.0)]).unwrap();
    // A first step, short enough to be exact, lets an adaptive method grow its next one.
    integrator.step_towards(-8.95).unwrap();
    let (start, offset) =
        (integrator.time(), 1.0 / integrator.state()[0] - 1.0 / exact(integrator.time()));
    integrator.step_towards(start + step).unwrap();
    assert_eq!(integrator.time(), start + step);
    let mut error = |share: f64| {
        let time = start + share * step;
        let mut state = [0.0];
        integrator.interpolate(time, &mut state).unwrap();
        (state[0] - 1.0 / (1.0 / exact(time) + offset)).abs()
    };
    [error(1.0), (1..10).map(|tenths| error(f64::from(tenths) / 10.0)).fold(0.0, f64::max)]
}

#[test]
fn each_method_and_its_interpolant_have_their_orders() {
    for (method, steps, orders) in [
        (Method::Euler { step: 1.0 }, [0.01; 2], [1.0, 1.0]),
        (Method::RungeKutta4 { step: 1.0 }, [0.04; 2], [4.0, 3.0]),
        (Method::DormandPrince5 { tolerance: 1.0 }, [0.08; 2], [5.0, 4.0]),
        (Method::DormandPrince8 { tolerance: 1.0 }, [0.4, 0.2], [8.0, 7.0]),
    ] {
        for (index, step) in steps.into_iter().enumerate() {
            let (coarse, fine) = (local_errors(method, step), local_errors(method, step / 2.0));
            let order = (coarse[index] / fine[index]).log2() - 1.0;
            // These methods make their leading error term small, so the next one can still show.
            assert!(
                (-0.5..1.5).contains(&(order - orders[index])),
                "{method:?}: {order}, errors {coarse:?} {fine:?}"
            );
        }
    }
}

#[test]
fn adaptive_methods_meet_their_tolerance_in_any_dimension() {
    for (method, dim) in
        adaptive(1e-10).into_iter().flat_map(|method| [1, 2, 3, 4, 7, 40].map(|dim| (method, dim)))
    {
        let mut field = wave(dim);
        let mut integrator = Integrator::new(&mut field, method, 0.0, &vec![1.0; dim]).unwrap();
        let mut state = vec![0.0; dim];
        for time in (1..=100).map(|tenths| f64::from(tenths) / 10.0) {
            while integrator.time() < time {
                integrator.step_towards(10.0).unwrap();
            }
            integrator.interpolate(time, &mut state).unwrap();
            assert!(
                state.iter().all(|y| (y - time.sin().exp()).abs() < 2e-8),
                "{method:?} at {time}"
            );
        }
    }
}

#[test]
fn fixed_steps_are_counted_exactly() {
    let mut field = wave(1);
    let mut integrator =
        Integrator::new(&mut field, Method::RungeKutta4 { step: 0.1 }, 0.0, &[1.0]).unwrap();
    integrator.advance_to(10.0).unwrap();
    assert_eq!((integrator.effort().steps, integrator.effort().evaluations), (100, 401));
}

#[test]
fn a_long_converging_run_is_not_cut_off() {
    for method in adaptive(1e-9) {
        let mut field = Field(1, |_, y| 1.0 - y);
        let mut integrator = Integrator::new(&mut field, method, 0.0, &[0.0]).unwrap();
        integrator.advance_to(1e6).unwrap();
        assert!((integrator.state()[0] - 1.0).abs() < 1e-7 && integrator.effort().steps > 100_000);
    }
}

#[test]
fn an_event_stops_the_run_where_it_happens() {
    for method in adaptive(1e-11) {
        let mut field = Field(1, |_, y| y);
        let mut integrator = Integrator::new(&mut field, method, 0.0, &[1.0]).unwrap();
        assert!(integrator.advance_until(5.0, |_, _, state| state[0] >= 2.0).unwrap());
        assert!((integrator.time() - 2f64.ln()).abs() < 1e-9);
        assert!(!integrator.advance_until(1.0, |_, _, state| state[0] >= 3.0).unwrap());
        assert!((integrator.state()[0] - 1f64.exp()).abs() < 1e-9);
    }
}

#[test]
fn break_points_catch_a_pulse_that_steps_would_jump() {
    for method in adaptive(1e-9).into_iter().chain([Method::Euler { step: 0.3 }]) {
        let mut field =
            Field(1, |time, _| if (50.0..=50.001).contains(&time) { 1000.0 } else { 0.0 });
        let mut integrator = Integrator::new(&mut field, method, 0.0, &[0.0])
            .unwrap()
            .with_break_points(&[50.001, 50.0]);
        integrator.advance_to(100.0).unwrap();
        assert!((integrator.state()[0] - 1.0).abs() < 1e-10, "{method:?}");
    }
}

#[test]
fn minus_infinity_stays() {
    for method in adaptive(1e-9) {
        let mut field = Field(2, |time, _| time.cos());
        let mut integrator =
            Integrator::new(&mut field, method, 0.0, &[f64::NEG_INFINITY, 0.0]).unwrap();
        integrator.advance_to(3.0).unwrap();
        assert!(
            integrator.state()[0] == f64::NEG_INFINITY
                && (integrator.state()[1] - 3f64.sin()).abs() < 1e-8
        );
    }
}

#[test]
fn a_blow_up_or_a_nan_is_an_error_with_its_time() {
    for method in adaptive(1e-9) {
        for mut field in [Field(1, |_, y| y * y), Field(1, |time, _| (1.0 - time).sqrt())] {
            let result = Integrator::new(&mut field, method, 0.0, &[1.0]).unwrap().advance_to(2.0);
            let Err(IntegrationError::BlowUp { time } | IntegrationError::NotFinite { time }) =
                result
            else {
                panic!("{method:?}")
            };
            assert!((time - 1.0).abs() < 1e-6, "{method:?}: {time}");
        }
    }
    let mut field = Field(1, |time, _| (1.0 - time).sqrt());
    let result = Integrator::new(&mut field, Method::Euler { step: 0.25 }, 0.0, &[0.0])
        .unwrap()
        .advance_to(2.0);
    assert_eq!(result, Err(IntegrationError::NotFinite { time: 1.25 }));
}

#[test]
fn each_lane_follows_its_own_solution() {
    let start = Lanes(std::array::from_fn(|lane| -(lane as f64).exp2()));
    let mut field = Field(1, |_, y| y * y);
    for method in [Method::DormandPrince5 { tolerance: 1e-10 }, Method::default()] {
        let mut integrator = LaneIntegrator::new(&field, method).unwrap().unwrap();
        let mut state = [start];
        integrator.advance(&mut field, &mut state, [0.0, 2.0], &|| true).unwrap();
        assert!(
            state[0].0.iter().zip(start.0).all(|(y, y0)| (y - y0 / (1.0 - 2.0 * y0)).abs() < 1e-8)
        );

        state[0].0[5] = 1.0;
        let result = integrator.advance(&mut field, &mut state, [0.0, 2.0], &|| true);
        assert!(
            matches!(result, Err((5, IntegrationError::BlowUp { time })) if (time - 1.0).abs() < 1e-6)
        );
    }
}

#[test]
fn settings_out_of_range_are_refused() {
    let mut field = wave(1);
    for method in [Method::Euler { step: 0.0 }, Method::DormandPrince5 { tolerance: f64::NAN }] {
        assert!(Integrator::new(&mut field, method, 0.0, &[1.0]).is_err());
    }
    assert!(Integrator::new(&mut field, Method::default(), 0.0, &[]).is_err());
    let mut integrator = Integrator::new(&mut field, Method::default(), 0.0, &[1.0]).unwrap();
    assert!(
        integrator.advance_to(-1.0).is_err() && integrator.interpolate(1.0, &mut [0.0]).is_err()
    );
}
