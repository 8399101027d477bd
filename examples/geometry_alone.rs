//! One crate on its own: turn a classifier's scores into probabilities, from dense to sparse.

use gamedyn_core::Regularizer;
use gamedyn_geometry::{Burg, Entropy, Euclidean, Simplex, Tsallis};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (labels, scores) = (Simplex::new(4, 1.0)?, [1.2, 0.9, 0.1, -1.0]);
    let choices: [(&str, &dyn Regularizer); 4] = [
        ("Burg", &Burg::new(labels)?),
        ("Tsallis", &Tsallis::new(labels)?),
        ("softmax", &Entropy::new(labels)?),
        ("sparsemax", &Euclidean(labels)),
    ];
    for (name, regularizer) in choices {
        let mut chances = [0.0; 4];
        regularizer.choice(&scores, &mut chances);
        println!("{name:10}{chances:.3?}");
    }
    Ok(())
}
