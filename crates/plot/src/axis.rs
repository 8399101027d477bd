//! A range of values, and its ticks.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    /// The ends, as powers of ten if it is logarithmic.
    ends: [f64; 2],
    is_logarithmic: bool,
}

impl Axis {
    /// The axis that holds the `values` that it can show, with this share of `margin` at each end.
    pub(crate) fn new(
        values: impl IntoIterator<Item = f64>,
        is_logarithmic: bool,
        margin: f64,
    ) -> Self {
        let placed = values
            .into_iter()
            .map(|value| if is_logarithmic { value.log10() } else { value })
            .filter(|value| value.abs() < 1e300);
        let [least, most] = placed
            .fold(None, |ends: Option<[f64; 2]>, x| {
                ends.map(|[a, b]| [a.min(x), b.max(x)]).or(Some([x; 2]))
            })
            .unwrap_or([0.0, 1.0]);
        let spare = if most - least > 1e-9 * most.abs().max(1e-280) {
            margin * (most - least)
        } else {
            0.05 * most.abs().max(1.0)
        };
        Self {
            ends: [
                if least == 0.0 && most > 0.0 && !is_logarithmic { 0.0 } else { least - spare },
                most + spare,
            ],
            is_logarithmic,
        }
    }

    /// Where `value` lies, from 0 to 1.
    pub(crate) fn share(&self, value: f64) -> f64 {
        ((if self.is_logarithmic { value.log10() } else { value }) - self.ends[0])
            / (self.ends[1] - self.ends[0])
    }

    /// At most about `count` round values, each with its label.
    pub(crate) fn ticks(&self, count: usize) -> Vec<(f64, String)> {
        let [least, most] = self.ends;
        if self.is_logarithmic && most - least < 1.2 {
            return Self { ends: self.ends.map(|end| 10f64.powf(end)), is_logarithmic: false }
                .ticks(count - 1);
        }
        let rough = ((most - least) / count as f64).max(f64::from(self.is_logarithmic));
        let decade = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|factor| factor * decade)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * decade);
        let places = ((least / step - 1e-9).ceil() as i64..=(most / step + 1e-9).floor() as i64)
            .map(|index| index as f64 * step);
        let digits = (least.abs().max(most.abs()) / step).log10().ceil() as usize + 2;
        places
            .map(|place| {
                if self.is_logarithmic {
                    (10f64.powf(place), power_of_ten(place as i32))
                } else {
                    (place, number(place, digits))
                }
            })
            .collect()
    }
}

fn power_of_ten(exponent: i32) -> String {
    let raise = |letter: char| {
        letter
            .to_digit(10)
            .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
            .unwrap_or('⁻')
    };
    match exponent {
        0 => "1".to_owned(),
        1 => "10".to_owned(),
        _ => format!("10{}", String::from_iter(exponent.to_string().chars().map(raise))),
    }
}

/// `value` to at most `digits` significant digits.
pub(crate) fn number(value: f64, digits: usize) -> String {
    let value = format!("{value:.*e}", digits.max(1) - 1).parse::<f64>().unwrap_or(value) + 0.0;
    if value == 0.0 || (1e-3..1e6).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
    .replace('-', "−")
}
