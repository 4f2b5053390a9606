//! Parsers for the values of flags.

use std::any::TypeId;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Arg;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use glam::{DVec3, Vec3};

pub type Parsed<T> = Result<T, String>;

/// One of a few named values, which help and completions list.
pub fn one_of<T, const N: usize>(choices: [(&'static str, T); N]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |chosen| {
        choices.iter().find(|(name, _)| *name == chosen).expect("clap has checked the name").1
    })
}

/// A file to write, whose extension keeps it from replacing one of another kind.
pub fn file_of_kind(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        has_extension(&path, extension)
            .then_some(path)
            .ok_or(format!("expected a name that ends in .{extension}"))
    })
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Lets a flag's own parser judge a value such as `-1%`, which clap would take for an unknown flag.
///
/// A name or a path could swallow the next flag unnoticed, so it may start with a hyphen only if it is a number.
pub fn allow_negative(flag: Arg) -> Arg {
    let kind = flag.get_value_parser().type_id();
    if flag.is_positional() || !flag.get_action().takes_values() {
        flag
    } else if kind == TypeId::of::<String>() || kind == TypeId::of::<PathBuf>() {
        flag.allow_negative_numbers(true)
    } else {
        flag.allow_hyphen_values(true)
    }
}

pub fn number(text: &str) -> Parsed<f32> {
    text.trim().parse().ok().filter(|value: &f32| value.is_finite()).ok_or("expected a number".into())
}

pub fn not_negative(text: &str) -> Parsed<f32> {
    number(text).ok().filter(|value| *value >= 0.0).ok_or("expected a number that is not negative".into())
}

pub fn positive(text: &str) -> Parsed<f32> {
    number(text).ok().filter(|value| *value > 0.0).ok_or("expected a positive number".into())
}

/// A part of a whole: `1%` or `0.01`.
pub fn share(text: &str) -> Parsed<f32> {
    let share = text.strip_suffix('%').map_or(number(text), |percent| Ok(number(percent)? / 100.0));
    share.ok().filter(|share| (0.0..1.0).contains(share)).ok_or("expected a share such as 1% or 0.01".into())
}

/// Seconds, or a number with a unit: `ms`, `s`, `m` or `h`.
pub fn duration(text: &str) -> Parsed<Duration> {
    let (amount, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let units = [("ms", 0.001), ("", 1.0), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let unit = units.into_iter().find(|(name, _)| *name == unit);
    let seconds = unit.zip(positive(amount).ok()).map(|((_, seconds), amount)| seconds * amount);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok());
    duration.ok_or("expected a positive time, such as 0.5, 30s, 5m or 2h".into())
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Parsed<DVec3> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| numbers.try_into().ok()).map(DVec3::from_array);
    point.filter(|point| point.is_finite()).ok_or("expected three numbers, such as 1,0.5,2".into())
}

/// `R,G,B`, in linear light.
pub fn color(text: &str) -> Parsed<Vec3> {
    let color = point(text)?.as_vec3();
    let is_valid = color.is_finite() && color.min_element() >= 0.0;
    is_valid.then_some(color).ok_or("a colour must be finite and not negative".into())
}

/// `WxH`.
pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let longest = steradian::limits::IMAGE_SIDE;
    let side = |text: &str| text.parse().ok().filter(|&side: &u32| (1..=longest).contains(&side.into()));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or(format!("expected a width and a height from 1 to {longest}, such as 1920x1080"))
}

/// A number of bytes with a decimal or binary unit, such as `500MB` or `2GiB`.
pub fn bytes(text: &str) -> Parsed<u64> {
    let (amount, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let unit = unit.to_ascii_uppercase();
    let unit = unit.trim_end_matches('B');
    let (prefix, base) = unit.strip_suffix('I').map_or((unit, 1000_f64), |prefix| (prefix, 1024.0));
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == prefix);
    match (amount.trim().parse::<f64>(), power) {
        (Ok(amount), Some(power)) if amount > 0.0 => Ok((amount * base.powi(power as i32)) as u64),
        _ => Err("expected an amount of memory, such as 500MB or 2GiB".into()),
    }
}
