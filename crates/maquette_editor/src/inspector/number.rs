//! Showing, typing and dragging numbers. Integers never pass through a float.

use maquette_document::{Json, JsonBuf, catalog::Shape};

/// A type of number, with the range that the Inspector offers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    kind: Kind,
    /// Infinite where there is no bound.
    range: [f64; 2],
    /// How much a point of dragging is worth, if the field has a pace of its own.
    pace: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Integer { min: i128, max: u128 },
    Single,
    Double,
}

/// How many points of dragging cross a whole range.
const RANGE_POINTS: f64 = 300.0;

impl Number {
    /// A channel of a colour.
    pub const CHANNEL: Self = Self { kind: Kind::Single, range: [f64::NEG_INFINITY, f64::INFINITY], pace: None };

    /// `None` if the shape is not a number's.
    pub fn of(shape: &Shape, range: Option<[f64; 2]>, pace: Option<f64>) -> Option<Self> {
        let kind = match *shape {
            Shape::Integer { min, max } => Kind::Integer { min, max },
            Shape::Float { double: false } => Kind::Single,
            Shape::Float { double: true } => Kind::Double,
            _ => return None,
        };
        // A schema is JSON, so it spells an open end as the largest number.
        let open = |bound: f64| if bound.abs() >= f32::MAX.into() { bound * f64::INFINITY } else { bound };
        let range = range.filter(|[low, high]| low <= high).unwrap_or([f64::MIN, f64::MAX]).map(open);
        Some(Self { kind, range, pace })
    }

    /// The shortest text that reads back as `value`.
    pub fn show(&self, value: Json) -> String {
        let shortest = match self.kind {
            Kind::Integer { .. } => value.as_integer::<i64>().map(JsonBuf::from),
            Kind::Single => value.as_f32().map(JsonBuf::from),
            Kind::Double => value.as_f64().map(JsonBuf::from),
        };
        shortest.as_ref().map_or(value, JsonBuf::as_json).text().trim_matches('"').to_owned()
    }

    /// Reads what was typed, and brings it into the range. Fails with what it must be.
    pub fn parse(&self, text: &str) -> Result<JsonBuf, String> {
        let (text, [low, high]) = (text.trim().replace('−', "-"), self.range);
        if let Kind::Integer { min, max } = self.kind {
            let signed = text.parse::<i128>().ok().or_else(|| text.parse::<JsonBuf>().ok()?.as_json().as_integer());
            let integer = match signed.map(|number| number.max(low.ceil() as i128).min(high.floor() as i128)) {
                Some(number) if number >= min && number.max(0).unsigned_abs() <= max => Some(integer(number)),
                Some(_) => None,
                None => {
                    let huge = text.parse::<u128>().ok().filter(|&number| number <= max);
                    huge.map(|number| JsonBuf::write(|out| out.integer(number.min(high as u128))))
                }
            };
            return integer.ok_or_else(|| format!("an integer from {min} to {max}"));
        }
        // An `f32` is read from the text itself: by way of `f64` it would be rounded twice.
        let number = match self.kind {
            Kind::Single => text.parse::<f32>().map(f64::from),
            _ => text.parse(),
        };
        match number {
            Ok(number) if number.is_infinite() && text.contains(|letter: char| letter.is_ascii_digit()) => {
                Err("a number that fits its type, or Infinity".to_owned())
            }
            Ok(number) if !number.is_nan() || self.range_in_words().is_none() => {
                Ok(self.float(number.clamp(low, high)))
            }
            _ => Err(self.range_in_words().map_or("a number".to_owned(), |range| format!("a number {range}"))),
        }
    }

    /// The number that is shown as `start`, after a drag of `points`. It may stay as far outside the range as it began.
    pub fn dragged(&self, start: &str, points: f64) -> Option<JsonBuf> {
        let from = start.parse::<f64>().ok().filter(|from| from.is_finite())?;
        let [low, high] = self.range;
        if let Kind::Integer { min, max } = self.kind {
            let pace = if (high - low).is_finite() { ((high - low) / RANGE_POINTS).clamp(0.05, 64.0) } else { 0.2 };
            let start = start.parse::<i128>().ok()?;
            let (low, high) =
                ((low.ceil() as i128).max(min), (high.floor() as i128).min(max.min(i128::MAX as u128) as i128));
            let moved = start.saturating_add((points * pace).round() as i128);
            return Some(integer(moved.max(low.min(start)).min(high.max(start))));
        }
        // Without a range, the pace follows the number's size, so that a bias of 0.002 is as easy to tune as a reach of 500.
        let by_size = if from == 0.0 { 0.01 } else { (from.abs() / 100.0).max(1e-5) };
        let by_range = Some((high - low) / RANGE_POINTS).filter(|pace| pace.is_normal());
        let pace = self.pace.or(by_range).unwrap_or(by_size);
        let decimals = (-pace.log10()).ceil().clamp(0.0, 12.0) as usize;
        let moved: f64 = format!("{:.decimals$}", from + points * pace).parse().ok()?;
        // Adding zero turns a negative zero into a plain one.
        Some(self.float(moved.clamp(low.min(from), high.max(from)) + 0.0))
    }

    fn float(&self, number: f64) -> JsonBuf {
        if matches!(self.kind, Kind::Single) { (number as f32).into() } else { number.into() }
    }

    /// How far along a closed range the number that is shown as `text` lies, from 0 to 1.
    pub fn fraction(&self, text: &str) -> Option<f32> {
        let [low, high] = self.range;
        let fraction = (text.parse::<f64>().ok()? - low) / (high - low);
        ((high - low).is_finite() && !fraction.is_nan()).then(|| fraction.clamp(0.0, 1.0) as f32)
    }

    /// Whether the number that is shown as `text` lies outside the range.
    pub fn is_outside(&self, text: &str) -> bool {
        text.parse::<f64>().is_ok_and(|number| number < self.range[0] || number > self.range[1])
    }

    /// The range, to follow "a number".
    pub fn range_in_words(&self) -> Option<String> {
        match self.range.map(|bound| bound.is_finite().then_some(bound)) {
            [Some(low), Some(high)] => Some(format!("from {low} to {high}")),
            [Some(low), None] => Some(format!("from {low} up")),
            [None, Some(high)] => Some(format!("up to {high}")),
            [None, None] => None,
        }
    }
}

fn integer(number: i128) -> JsonBuf {
    JsonBuf::write(|out| out.integer(number))
}
