//! Arrays of numbers in any number of dimensions, and NumPy's files of them.

use std::fs;
use std::io;
use std::path::Path;

use faer::{c32, c64};
use npyz::{DType, NpyFile, Order, TypeChar};

use crate::FormatError;
use crate::error::Fault;

/// The first index changes fastest, as among a finite game's outcomes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f64>,
    /// Whether it came as complex numbers. The last index is then 0 for the real part, and 1 for the other.
    pub is_complex: bool,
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
            is_complex: false,
        }
    }

    /// Reads a `.npy` file of real numbers, integers or booleans, in either order.
    pub(crate) fn read(path: &Path) -> Result<Self, FormatError> {
        Self::read_any(path)?.real().map_err(|fault| fault.in_file(path))
    }

    pub(crate) fn real(self) -> Result<Self, Fault> {
        match self.is_complex {
            true => Err(Fault::whole("expected an array of real numbers, found complex ones")),
            false => Ok(self),
        }
    }

    /// The same for a file that may be complex.
    pub(crate) fn read_any(path: &Path) -> Result<Self, FormatError> {
        let read = || {
            let bytes = fs::read(path)?;
            let file = NpyFile::new(&bytes[..])?;
            let mut shape: Vec<usize> = file.shape().iter().map(|&count| count as usize).collect();
            let declared: f64 = shape.iter().map(|&count| count as f64).product();
            if declared > bytes.len() as f64 {
                return Err(Fault::whole(format!(
                    "the file is cut short: it declares {declared} numbers in {} bytes",
                    bytes.len()
                )));
            }
            let is_complex = matches!(file.dtype(), DType::Plain(plain) if plain.type_char() == TypeChar::Complex);
            let (order, mut values) = (file.order(), numbers(file)?);
            if let Some(value) = values.iter().find(|value| !value.is_finite()) {
                return Err(Fault::whole(format!("expected finite numbers, found {value}")));
            }
            shape.extend(is_complex.then_some(2));
            if order == Order::C {
                values = Self::from_rows(shape.clone(), &values).values;
            } else if is_complex {
                values = Self::from_rows(vec![values.len() / 2, 2], &values).values;
            }
            Ok(Self { shape, values, is_complex })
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
        Some((TypeChar::Complex, 16)) => {
            Ok(file.into_vec::<c64>()?.into_iter().flat_map(|z| [z.re, z.im]).collect())
        }
        Some((TypeChar::Complex, 8)) => Ok(file
            .into_vec::<c32>()?
            .into_iter()
            .flat_map(|z| [z.re, z.im])
            .map(f64::from)
            .collect()),
        Some((TypeChar::Bool, _)) => {
            Ok(file.into_vec::<bool>()?.into_iter().map(f64::from).collect())
        }
        _ => Err(io::Error::other(format!(
            "expected floats of 32 or 64 bits, integers or booleans, found the type {}",
            dtype.descr()
        ))),
    }
}
