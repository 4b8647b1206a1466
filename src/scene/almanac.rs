//! The sun and moon from date, time and position.

use super::value::{Parsed, Range, Value, text};
use super::{Moon, Scene};
use crate::{Error, Result, geometry};
use astro::{coords, ecliptic, lunar};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{Timestamp, civil};
use solar_positioning::time::JulianDate;
use solar_positioning::{Location, RefractionCorrection, SolarPositions, delta_t};

const UNIX_EPOCH_JULIAN_DAY: f64 = 2_440_587.5;
const DAY: f64 = 86_400.0;

/// A date and time of day with its offset from UTC, read from text such as `2027-06-21T19:30:00+02:00`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    instant: Timestamp,
    offset: Offset,
}

impl Moment {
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

impl Value for Moment {
    fn read(toml: &toml::Value, _: &Range) -> Parsed<Self> {
        toml.as_datetime().map_or_else(|| text(toml)?.parse(), |date| date.to_string().parse())
    }

    fn write(&self) -> Option<toml::Value> {
        Some(self.to_string().into())
    }
}

/// The moon's azimuth and elevation in degrees, from Meeus's lunar theory.
fn moon_bearing(julian_day: f64, delta_t: f64, place: Location) -> (f64, f64) {
    let (point, kilometres) = lunar::geocent_ecl_pos(julian_day + delta_t / DAY);
    let tilt = ecliptic::mn_oblq_IAU(julian_day);
    let ascension = coords::asc_frm_ecl(point.long, point.lat, tilt);
    let declination = coords::dec_frm_ecl(point.long, point.lat, tilt);
    let hour_angle = astro::time::mn_sidr(julian_day) + place.longitude.to_radians() - ascension;
    let from_south = coords::az_frm_eq(hour_angle, declination, place.latitude.to_radians());
    let elevation = coords::alt_frm_eq(hour_angle, declination, place.latitude.to_radians());
    let parallax = 6378.14 / kilometres * elevation.cos();
    ((from_south.to_degrees() + 180.0).rem_euclid(360.0), (elevation - parallax).to_degrees())
}

impl Scene {
    /// Replaces a dated sun by its angles at the scene's time, and adds the moon of that night.
    pub(super) fn place_by_date(&mut self) -> Result<()> {
        let sun = &mut self.sun;
        let (Some(at), Some(latitude), Some(longitude)) = (sun.at.take(), sun.latitude, sun.longitude) else {
            return Ok(());
        };
        let refuse = |problem: solar_positioning::Error| Error::key("sun.at", problem.to_string());
        let place = Location { latitude, longitude };
        let days = (at.instant.as_duration().as_secs_f64() + self.time) / DAY;
        let julian_day = UNIX_EPOCH_JULIAN_DAY + days;
        let delta_t = delta_t::estimate(1970.0 + days / 365.2425).map_err(refuse)?;
        let date = JulianDate::new(julian_day, delta_t).map_err(refuse)?;
        let position = SolarPositions::new()
            .at_from_julian(date, place, 0.0, Some(RefractionCorrection::standard()))
            .map_err(refuse)?;
        (sun.azimuth, sun.elevation) = (position.azimuth(), position.elevation_angle());

        let (azimuth, elevation) = moon_bearing(julian_day, delta_t, place);
        let elongation_cosine =
            geometry::direction(azimuth, elevation).dot(geometry::direction(sun.azimuth, sun.elevation));
        self.moon.get_or_insert(Moon { azimuth, elevation, phase: (0.5 - 0.5 * elongation_cosine).clamp(0.0, 1.0) });
        Ok(())
    }
}
