//! Parsing against Rust's own arithmetic, and derivatives against differences.

use gamedyn_formula::{Expr, Formulas, Graph, ParseError, parse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn compile(text: &str) -> Result<Formulas, ParseError> {
    let graph = Graph::new();
    let expr = parse(text, |name| {
        ["x", "y"].iter().position(|&known| known == name).map(|index| graph.variable(index))
    })?;
    Ok(Formulas::new(&[expr]))
}

fn gradient(formulas: &Formulas, at: [f64; 2]) -> [f64; 2] {
    let (jacobian, mut gradient) = (formulas.jacobian(), [0.0; 2]);
    jacobian
        .entries
        .iter()
        .zip(jacobian.slopes.values(&at))
        .for_each(|(&(_, column), slope)| gradient[column] = slope);
    gradient
}

#[test]
fn precedence_is_the_usual_one() {
    for (text, value) in [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("y**-1", 0.5),
        ("x - y - 1", 0.0),
        ("x / y / 3", 0.5),
        ("1e-3*x + .5 + 1. − 1E+1", -8.497),
        ("2*-x", -6.0),
        ("min(x, y, 7) + max(x, 1) * abs(-y)", 8.0),
        ("log(exp(y)) + sqrt(x^2) + cos(pi) + sin(0)", 4.0),
    ] {
        assert!((compile(text).unwrap().values(&[3.0, 2.0])[0] - value).abs() < 1e-14, "{text}");
    }
}

#[test]
fn faults_are_named() {
    for (text, message) in [
        ("2x", "expected an operator, such as `*`, at column 2, found `x`"),
        ("(x + 1", "expected `)` at column 7, found the end"),
        ("x + * y", "expected a number, a name or `(` at column 5, found `* y`"),
        ("1.2.3", "expected a finite number at column 1"),
        ("z", "unknown name `z`"),
        ("log(x, 2)", "`log` with 2 argument(s) is no function"),
    ] {
        assert!(compile(text).unwrap_err().to_string().starts_with(message), "{text}");
    }
}

#[test]
fn deep_nesting_is_refused_but_long_sums_are_not() {
    for opening in ["(", "-", "x^", "abs("] {
        assert_eq!(compile(&opening.repeat(100_000)).unwrap_err(), ParseError::TooDeep);
    }
    let long = compile(&vec!["x*y"; 100_000].join("+")).unwrap();
    assert_eq!(gradient(&long, [3.0, 2.0]), [200_000.0, 300_000.0]);
}

#[test]
fn slopes_at_awkward_points() {
    assert_eq!(gradient(&compile("x^1.5 + y^2").unwrap(), [0.0, 0.0]), [0.0, 0.0]);
    assert_eq!(gradient(&compile("x^y").unwrap(), [0.0, 2.0]), [0.0, 0.0]);
    assert_eq!(gradient(&compile("max(sqrt(x), y)").unwrap(), [0.0, 1.0]), [0.0, 1.0]);
}

#[test]
fn a_traced_chain_has_a_sparse_hessian() {
    let gradient = Formulas::trace(1000, |x| {
        let energy: Expr = x.windows(2).map(|pair| (pair[1] - pair[0]).pow(2.0)).sum();
        energy.gradient().into_iter().map(|(_, slope)| slope).collect()
    });
    let hessian = gradient.jacobian();
    assert_eq!((hessian.entries.len(), hessian.slopes.inputs()), (2998, 0));
    assert_eq!(hessian.slopes.values(&[])[..5], [2.0, -2.0, -2.0, 4.0, -2.0]);
}

fn smooth_formula() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["x", "y", "0.7", "2"]).prop_map(str::to_owned);
    let forms = [
        "(A+B)",
        "(A-B)",
        "(A*B)",
        "(A/(2+sin(B)))",
        "(2+cos(A))^sin(B)",
        "sqrt(1+(A)^2)",
        "ln(3+sin(A))",
        "exp(cos(A))",
        "-(A)",
        "min(sin(A),2)",
        "max(sin(A),-2)",
        "abs(sin(A)-2)",
    ];
    leaf.prop_recursive(4, 20, 2, move |inner| {
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn derivatives_match_differences(text in smooth_formula(), x in -1.0..1.0, y in -1.0..1.0) {
        let formulas = compile(&text).unwrap();
        let value = |x, y| formulas.values(&[x, y])[0];
        let differences = [value(x + 1e-6, y) - value(x - 1e-6, y), value(x, y + 1e-6) - value(x, y - 1e-6)];
        for (slope, difference) in gradient(&formulas, [x, y]).into_iter().zip(differences) {
            prop_assert!((slope - difference / 2e-6).abs() < 1e-7 * (1.0 + slope.abs()), "{text}");
        }
    }

    #[test]
    fn any_text_parses_or_gives_a_column_within_it(text in "[-xy0-9e+*/^(), .éa]{0,12}") {
        if let Err(ParseError::Expected { column, .. }) = compile(&text) {
            prop_assert!(column <= text.chars().count() + 1);
        }
    }
}
