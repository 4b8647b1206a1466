//! A date and time of day, as people write it.

use super::field::{Field, Parsed, Range, text};
use super::value::Value;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{Timestamp, civil};

/// A date and time of day with its offset from UTC, read from text such as `2027-06-21T19:30:00+02:00`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    instant: Timestamp,
    offset: Offset,
}

impl Moment {
    /// Seconds since 1970 began, in UTC.
    pub(super) fn unix_seconds(&self) -> f64 {
        self.instant.as_duration().as_secs_f64()
    }

    /// Hours since local midnight.
    pub fn hour(&self) -> f64 {
        self.offset.to_datetime(self.instant).time().duration_since(civil::Time::midnight()).as_secs_f64() / 3600.0
    }

    /// The same local day at another hour, to the second.
    pub fn with_hour(self, hour: f64) -> Self {
        let shift = ((hour.clamp(0.0, 23.999) - self.hour()) * 3600.0).round() as i64;
        Self { instant: Timestamp::from_second(self.instant.as_second() + shift).unwrap_or(self.instant), ..self }
    }
}

impl std::str::FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let expected =
            || format!("expected a date, time and UTC offset such as 2027-06-21T19:30+02:00, found `{text}`");
        let joined = text.trim().replace(" +", "+").replace(" -", "-").replace(" UTC", "Z").replace(" Z", "Z");
        let pieces = Pieces::parse(&joined).map_err(|_| expected())?;
        let (time, offset) = pieces.time().zip(pieces.to_numeric_offset()).ok_or_else(expected)?;
        if !(1..=2900).contains(&pieces.date().year()) {
            return Err(format!("expected a year from 1 to 2900, found `{text}`"));
        }
        Ok(Self { instant: offset.to_timestamp(pieces.date().to_datetime(time)).map_err(|_| expected())?, offset })
    }
}

impl std::fmt::Display for Moment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.instant.display_with_offset(self.offset).fmt(formatter)
    }
}

impl Field for Moment {
    fn read(toml: &toml::Value, _: &Range) -> Parsed<Self> {
        toml.as_datetime().map_or_else(|| text(toml)?.parse(), |date| date.to_string().parse())
    }

    fn value(&self) -> Option<Value> {
        Some(Value::Text(self.to_string()))
    }
}
