//! `kind = "power"` and `kind = "mimo"`.

use faer::{Mat, c64};
use gamedyn_games::wireless::{MimoGame, PowerGame};
use gamedyn_games::{Matrix, NamedGame};

use super::context::Context;
use super::value::Value;
use crate::array::Array;
use crate::error::Fault;

super::body!(Power {
    budgets: Value,
    noise: Option<Value>,
    gains: Value,
});

super::body!(Mimo {
    budgets: Value,
    noise: Option<Value>,
    channels: Value,
});

impl Power {
    pub(super) fn build(self, context: &Context) -> Result<NamedGame, Fault> {
        let Array { shape, values, .. } = context.array(&self.gains)?;
        let [users, channels] = shape[..] else {
            return Err(Fault::whole(
                "`gains` needs a list for each user, with a number for each channel",
            ));
        };
        let noise =
            list(context.array(&self.noise.unwrap_or(Value::Number(1.0)))?, channels, "noise")?;
        let budgets = list(context.array(&self.budgets)?, users, "budgets")?;
        let gains =
            Matrix::from_fn(users, channels, |user, channel| values[channel * users + user]);
        Ok(PowerGame::new(gains, &budgets, &noise)?.into())
    }
}

impl Mimo {
    pub(super) fn build(self, context: &Context) -> Result<NamedGame, Fault> {
        let channels = match &self.channels {
            Value::List(users) => {
                let of = |user: &Value| {
                    let array = context.any_array(user)?;
                    // Were the users' level left out, each row of pairs would pass for a real channel.
                    let is_doubtful =
                        matches!(user, Value::List(_)) && matches!(array.shape[..], [_, 2]);
                    matrix(&array, 0, 1)
                        .filter(|_| !is_doubtful)
                        .ok_or_else(|| Fault::whole(CHANNELS))
                };
                users.iter().map(of).collect::<Result<Vec<_>, _>>()?
            }
            file => {
                let mut array = context.any_array(file)?;
                let users = if array.shape.len() > 2 + usize::from(array.is_complex) {
                    array.shape.remove(0)
                } else {
                    1
                };
                (0..users)
                    .map(|user| matrix(&array, user, users))
                    .collect::<Option<_>>()
                    .ok_or_else(|| Fault::whole(CHANNELS))?
            }
        };
        let game = MimoGame::new(
            &channels,
            &list(context.array(&self.budgets)?, channels.len(), "budgets")?,
        )?;
        let Some(noise) = &self.noise else { return Ok(game.into()) };
        let (noise, size) = (context.any_array(noise)?, game.channels().nrows());
        let covariance = match matrix(&noise, 0, 1) {
            Some(covariance) => covariance,
            None => {
                let levels = list(noise.real()?, size, "noise")?;
                Mat::from_fn(levels.len(), levels.len(), |row, column| {
                    c64::from(if row == column { levels[row] } else { 0.0 })
                })
            }
        };
        Ok(game.with_noise(covariance.as_ref())?.into())
    }
}

const CHANNELS: &str = "`channels` needs [user][receive][transmit] = [re, im], or a .npy file for each user or for all";

/// The matrix of every `stride`th number from `first`, if the shape is rows, columns and perhaps two parts.
fn matrix(array: &Array, first: usize, stride: usize) -> Option<Mat<c64>> {
    let (rows, columns) = match array.shape[..] {
        [rows, columns] if !array.is_complex => (rows, columns),
        [rows, columns, 2] => (rows, columns),
        _ => return None,
    };
    let part = |at: usize| array.values.get(first + stride * at).copied().unwrap_or(0.0);
    Some(Mat::from_fn(rows, columns, |row, column| {
        c64::new(part(column * rows + row), part((columns + column) * rows + row))
    }))
}

/// A list, a row or a column. One number stands for `count` equal ones.
fn list(array: Array, count: usize, key: &str) -> Result<Vec<f64>, Fault> {
    match array.shape.iter().filter(|&&size| size != 1).count() {
        _ if array.shape.is_empty() => Ok(array.values.repeat(count)),
        0 | 1 => Ok(array.values),
        _ => Err(Fault::whole(format!("`{key}` is a number or a list of numbers"))),
    }
}
