//! The moon's light, and how much of the sun it hides.

use super::air::DISC_RADIUS;
use crate::maths::geometry::direction;
use crate::scene::{Moon, Scene};

/// Lux from the full moon above the atmosphere.
const FULL_MOON: f64 = 0.3;
/// The share of the sun's light that is left in totality. It stands for the sunlit air round the moon's shadow, and
/// gives the few lux that are measured then.
const TOTALITY: f64 = 1e-4;

/// The share of the sun's disc that the moon leaves open, by the area of the lens where two circles overlap.
pub fn open_share_of_sun(scene: &Scene) -> f64 {
    let Some(moon) = &scene.moon else { return 1.0 };
    let chord = direction(moon.azimuth, moon.elevation).distance(direction(scene.sun.azimuth, scene.sun.elevation));
    // In radii of the sun.
    let (apart, radius) = (chord / f64::from(DISC_RADIUS), moon.size);
    if apart >= 1.0 + radius {
        return 1.0;
    }
    if apart <= (1.0 - radius).abs() {
        return (1.0 - radius * radius).max(0.0);
    }
    let segment = |own: f64, other: f64| {
        let half_angle = ((apart * apart + own * own - other * other) / (2.0 * apart * own)).clamp(-1.0, 1.0).acos();
        own * own * (half_angle - half_angle.sin() * half_angle.cos())
    };
    (1.0 - (segment(1.0, radius) + segment(radius, 1.0)) / std::f64::consts::PI).max(0.0)
}

/// The share of the sun's light that an eclipse leaves.
pub fn uneclipsed(scene: &Scene) -> f32 {
    open_share_of_sun(scene).max(TOTALITY) as f32
}

/// Lux above the atmosphere, by Allen's phase law.
pub fn moon_illuminance(moon: &Moon) -> f32 {
    let angle = (2.0 * moon.phase - 1.0).clamp(-1.0, 1.0).acos().to_degrees();
    (FULL_MOON * 10_f64.powf(-0.4 * (0.026 * angle + 4e-9 * angle.powi(4))) * (20.0 * moon.phase).min(1.0)) as f32
}
