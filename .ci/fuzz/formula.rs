//! A formula that parses can be differentiated twice, and keeps its value in brackets.
#![no_main]

use gamedyn_formula::{Formulas, Graph, parse};

fn compile(text: &str) -> Option<Formulas> {
    let graph = Graph::new();
    let lookup = |name: &str| ["x", "y", "z"].iter().position(|&known| known == name);
    let expr = parse(text, |name| lookup(name).map(|index| graph.variable(index))).ok()?;
    Some(Formulas::new(&[expr]))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(formula) = compile(text) else { return };
    let point = [0.7, -1.3, 0.0];
    formula.jacobian().slopes.jacobian().slopes.values(&point);
    if let Some(bracketed) = compile(&format!("({text})")) {
        let [plain, bracketed] = [formula, bracketed].map(|formula| formula.values(&point)[0]);
        assert_eq!(plain.to_bits(), bracketed.to_bits());
    }
});
