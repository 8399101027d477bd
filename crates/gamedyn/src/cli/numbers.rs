//! The parsers of options' numbers.

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|x| (0.0..f64::INFINITY).contains(x))
        .ok_or("expected a finite number, 0 or more")
}

pub fn count(text: &str) -> Result<u64, &'static str> {
    let whole =
        text.parse().ok().filter(|count: &f64| count.fract() == 0.0 && (1.0..9e15).contains(count));
    whole.map(|count| count as u64).ok_or("expected a whole number, 1 or more")
}

pub fn setting(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = value.trim().parse().ok().filter(|value: &f64| value.is_finite());
    Ok((name.trim().to_owned(), value.ok_or("the value must be a finite number")?))
}
