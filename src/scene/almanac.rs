//! The sun and moon from date, time and position.

use super::types::{Moon, Scene};
use crate::maths::geometry::direction;
use crate::{Error, Result};
use glam::{DMat3, DVec3};
use solar_positioning::time::JulianDate;
use solar_positioning::{Location, SolarPositions, delta_t};

const UNIX_EPOCH_JULIAN_DAY: f64 = 2_440_587.5;
const DAY: f64 = 86_400.0;
/// The Earth turns once in 86,164.0989 s.
const SIDEREAL_HOURS_A_SECOND: f64 = 24.0 / 86_164.098_9;
/// The latitude that the stars turn for when a scene gives none.
const USUAL_LATITUDE: f64 = 45.0;
/// In metres.
const MOON_RADIUS: f64 = 1.7374e6;
const SUN_RADIUS: f64 = 6.957e8;
/// WGS 84: the equator's radius in metres, and the square of the eccentricity.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;
/// The true elevation, in degrees, at which the top of a refracted disc touches the horizon.
const SETTING_ELEVATION: f64 = -0.8333;
/// Refraction is eased away over this many degrees below that, where nobody sees the disc but twilight must not jump.
const REFRACTION_FADE: f64 = 8.0;

/// The elevation at which a body is seen, in degrees, by Sæmundsson's formula as NREL's SPA uses it.
fn refracted(elevation: f64) -> f64 {
    let above = elevation.max(SETTING_ELEVATION);
    let arcminutes = 1.02 / (above + 10.3 / (above + 5.11)).to_radians().tan();
    let fade = (1.0 + (elevation - above) / REFRACTION_FADE).max(0.0);
    (elevation + arcminutes / 60.0 * fade * fade * (3.0 - 2.0 * fade)).min(90.0)
}

/// The metres from a place at sea level to the moon, in the scene's axes. Meeus's lunar theory, by way of SOFA.
fn to_moon(julian_day: f64, delta_t: f64, place: Location) -> DVec3 {
    let celestial = DVec3::from(sofars::eph::moon98(julian_day, delta_t / DAY)[0]) * sofars::consts::DAU;
    let rows = sofars::pnp::c2t00b(julian_day, delta_t / DAY, julian_day, 0.0, 0.0, 0.0);
    let terrestrial = DMat3::from_cols_array_2d(&rows).transpose() * celestial;

    let (latitude, longitude) = (place.latitude.to_radians(), place.longitude.to_radians());
    let east = DVec3::new(-longitude.sin(), longitude.cos(), 0.0);
    let up = east.cross(DVec3::Z) * latitude.cos() + DVec3::Z * latitude.sin();
    let normal_length = EQUATOR_RADIUS / (1.0 - ECCENTRICITY_SQUARED * up.z * up.z).sqrt();
    let observer = normal_length * up.with_z(up.z * (1.0 - ECCENTRICITY_SQUARED));
    DMat3::from_cols(east, up, east.cross(up)).transpose() * (terrestrial - observer)
}

impl Scene {
    /// The rotation that takes a direction of a resolved scene to one that is fixed among the stars, whose y is the
    /// north celestial pole.
    pub(crate) fn stars_from_world(&self) -> DMat3 {
        let hours = self.world.sidereal_time + self.time * SIDEREAL_HOURS_A_SECOND;
        let pole_to_zenith = 90.0 - self.sun.latitude.unwrap_or(USUAL_LATITUDE);
        DMat3::from_rotation_y((15.0 * hours).to_radians()) * DMat3::from_rotation_x(pole_to_zenith.to_radians())
    }

    /// Replaces a dated sun by its angles at the scene's time, and adds the moon of that night.
    pub(super) fn place_by_date(&mut self) -> Result<()> {
        let sun = &mut self.sun;
        let (Some(at), Some(latitude), Some(longitude)) = (sun.at.take(), sun.latitude, sun.longitude) else {
            return Ok(());
        };
        let refuse = |problem: solar_positioning::Error| Error::key("sun.at", problem.to_string());
        let place = Location { latitude, longitude };
        let days = (at.unix_seconds() + self.time) / DAY;
        let julian_day = UNIX_EPOCH_JULIAN_DAY + days;
        let delta_t = delta_t::estimate(1970.0 + days / 365.2425).map_err(refuse)?;
        let date = JulianDate::new(julian_day, delta_t).map_err(refuse)?;
        let position = SolarPositions::new().at_from_julian(date, place, 0.0, None).map_err(refuse)?;
        (sun.azimuth, sun.elevation) = (position.azimuth(), refracted(position.elevation_angle()));

        let moon = to_moon(julian_day, delta_t, place);
        let azimuth = moon.x.atan2(-moon.z).to_degrees().rem_euclid(360.0);
        let elevation = refracted(moon.normalize().y.asin().to_degrees());
        // The Earth's orbit, to the first order in its eccentricity; it was nearest the sun on 2000 January 3.
        let anomaly = std::f64::consts::TAU * (julian_day - 2_451_547.5) / 365.2596;
        let size = MOON_RADIUS / moon.length() / (SUN_RADIUS / sofars::consts::DAU * (1.0 + 0.0167 * anomaly.cos()));
        let hours = (sofars::erst::era00(julian_day, 0.0).to_degrees() + longitude) / 15.0;
        self.world.sidereal_time = (hours - self.time * SIDEREAL_HOURS_A_SECOND).rem_euclid(24.0);
        let elongation_cosine = direction(azimuth, elevation).dot(direction(sun.azimuth, sun.elevation));
        self.moon.get_or_insert(Moon {
            azimuth,
            elevation,
            phase: (0.5 - 0.5 * elongation_cosine).clamp(0.0, 1.0),
            size,
        });
        Ok(())
    }
}
