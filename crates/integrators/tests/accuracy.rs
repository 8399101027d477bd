//! Orders and failures, on equations with closed-form solutions.

use gamedyn_core::VectorField;
use gamedyn_integrators::{IntegrationError, Integrator, Method};

struct Scalar(fn(f64, f64) -> f64);

impl VectorField for Scalar {
    fn dim(&self) -> usize {
        1
    }

    fn velocity(&mut self, time: f64, state: &[f64], velocity: &mut [f64]) {
        velocity[0] = self.0(time, state[0]);
    }
}

/// The error at time 10 of y' = y cos t, whose solution is exp(sin t), and the steps taken.
fn error_and_steps(method: Method) -> (f64, f64) {
    let mut field = Scalar(|time, y| y * time.cos());
    let mut integrator = Integrator::new(&mut field, method, 0.0, &[1.0]).unwrap();
    integrator.advance_to(10.0).unwrap();
    assert_eq!(integrator.time(), 10.0);
    ((integrator.state()[0] - 10f64.sin().exp()).abs(), integrator.effort().steps as f64)
}

fn order(coarse: Method, fine: Method) -> f64 {
    let (coarse, fine) = (error_and_steps(coarse), error_and_steps(fine));
    (coarse.0 / fine.0).ln() / (fine.1 / coarse.1).ln()
}

#[test]
fn euler_has_order_one() {
    assert!((order(Method::Euler { step: 1e-3 }, Method::Euler { step: 1e-4 }) - 1.0).abs() < 0.01);
    assert_eq!(error_and_steps(Method::Euler { step: 0.1 }).1, 100.0);
}

#[test]
fn dormand_prince_has_order_five() {
    let at = |tolerance| Method::DormandPrince5 { tolerance };
    assert!((order(at(1e-8), at(1e-13)) - 5.0).abs() < 0.3);
    assert!(error_and_steps(at(1e-9)).0 < 1e-8);
}

#[test]
fn a_blow_up_is_an_error_with_its_time() {
    let mut field = Scalar(|_, y| y * y);
    let result =
        Integrator::new(&mut field, Method::default(), 0.0, &[1.0]).unwrap().advance_to(2.0);
    assert!(matches!(result, Err(IntegrationError::BlowUp { time }) if (time - 1.0).abs() < 1e-6));
}

#[test]
fn a_field_that_is_not_a_number_is_an_error_with_its_time() {
    let mut field = Scalar(|time, _| (1.0 - time).sqrt());
    let method = Method::Euler { step: 0.25 };
    let result = Integrator::new(&mut field, method, 0.0, &[0.0]).unwrap().advance_to(2.0);
    assert_eq!(result, Err(IntegrationError::NotFinite { time: 1.25 }));
}

#[test]
fn settings_out_of_range_are_refused() {
    let mut field = Scalar(|_, y| y);
    for method in [Method::Euler { step: 0.0 }, Method::DormandPrince5 { tolerance: f64::NAN }] {
        assert!(Integrator::new(&mut field, method, 0.0, &[1.0]).is_err());
    }
    assert!(Integrator::new(&mut field, Method::default(), 0.0, &[]).is_err());
    assert!(
        Integrator::new(&mut field, Method::default(), 0.0, &[1.0])
            .unwrap()
            .advance_to(-1.0)
            .is_err()
    );
}
