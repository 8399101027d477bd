//! Arrays of numbers in any number of dimensions, and NumPy's files of them.

use std::fs;
use std::io;
use std::path::Path;

use npyz::{DType, NpyFile, Order, TypeChar};

use crate::FormatError;
use crate::error::Fault;

/// The first index changes fastest, as among a finite game's outcomes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f64>,
}

impl Array {
    /// From `values` whose last index changes fastest, as in nested lists.
    pub(crate) fn from_rows(shape: Vec<usize>, values: &[f64]) -> Self {
        let (mut places, mut stride) = (vec![0], values.len());
        for &count in shape.iter().filter(|_| !values.is_empty()) {
            stride /= count;
            places = (0..count)
                .flat_map(|index| places.iter().map(move |place| place + index * stride))
                .collect();
        }
        Self {
            shape,
            values: places.into_iter().filter_map(|place| values.get(place).copied()).collect(),
        }
    }

    /// Reads a `.npy` file of real numbers, integers or booleans, in either order.
    pub(crate) fn read(path: &Path) -> Result<Self, FormatError> {
        let read = || {
            let bytes = fs::read(path)?;
            let file = NpyFile::new(&bytes[..])?;
            let shape: Vec<usize> = file.shape().iter().map(|&count| count as usize).collect();
            let declared: f64 = shape.iter().map(|&count| count as f64).product();
            if declared > bytes.len() as f64 {
                return Err(Fault::whole(format!(
                    "the file is cut short: it declares {declared} numbers in {} bytes",
                    bytes.len()
                )));
            }
            let (order, values) = (file.order(), numbers(file)?);
            if let Some(value) = values.iter().find(|value| !value.is_finite()) {
                return Err(Fault::whole(format!("expected finite numbers, found {value}")));
            }
            Ok(if order == Order::C {
                Self::from_rows(shape, &values)
            } else {
                Self { shape, values }
            })
        };
        read().map_err(|fault: Fault| fault.in_file(path))
    }
}

fn numbers(file: NpyFile<&[u8]>) -> io::Result<Vec<f64>> {
    macro_rules! widen {
        ($kind:ty) => {
            file.data::<$kind>()
                .map_err(io::Error::other)?
                .map(|value| value.map(|value| value as f64))
                .collect()
        };
    }
    let dtype = file.dtype();
    let kind = if let DType::Plain(plain) = &dtype {
        Some((plain.type_char(), plain.size_field()))
    } else {
        None
    };
    match kind {
        Some((TypeChar::Float, 8)) => file.into_vec(),
        Some((TypeChar::Float, 4)) => widen!(f32),
        Some((TypeChar::Int, 8)) => widen!(i64),
        Some((TypeChar::Int, 4)) => widen!(i32),
        Some((TypeChar::Int, 2)) => widen!(i16),
        Some((TypeChar::Int, 1)) => widen!(i8),
        Some((TypeChar::Uint, 8)) => widen!(u64),
        Some((TypeChar::Uint, 4)) => widen!(u32),
        Some((TypeChar::Uint, 2)) => widen!(u16),
        Some((TypeChar::Uint, 1)) => widen!(u8),
        Some((TypeChar::Bool, _)) => {
            Ok(file.into_vec::<bool>()?.into_iter().map(f64::from).collect())
        }
        _ => Err(io::Error::other(format!(
            "expected an array of real numbers or integers, found the type {}",
            dtype.descr()
        ))),
    }
}
