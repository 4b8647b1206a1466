//! How raindrops scatter, by tracing rays through a sphere of water. The rainbows are where those rays bunch up.

use crate::maths::functions::PI;
use glam::Vec3;

/// Water's refractive index at the short and the long end of each primary's band.
const SHORT_WAVE_INDEX: Vec3 = Vec3::new(1.3330, 1.3362, 1.3420);
const LONG_WAVE_INDEX: Vec3 = Vec3::new(1.3312, 1.3334, 1.3372);
const RAYS: u32 = 6000;
/// Outer reflection, passing through, and one and two inner reflections, which together carry 99.7% of the light.
const ORDERS: i32 = 4;
/// Half a degree each, which is about the blur of the sun's disc.
const BINS: usize = 360;

/// The light that drops reflect and refract, per steradian. It is half of what they scatter; diffraction is the rest.
pub struct Raindrops([Vec3; BINS + 1]);

/// Fresnel's reflectances for the two polarisations.
fn reflectances(index: f32, incident: f32, refracted: f32) -> [f32; 2] {
    let (outside, inside) = (incident.cos(), refracted.cos());
    [(outside, index * inside), (index * outside, inside)].map(|(a, b)| ((a - b) / (a + b)).powi(2))
}

impl Raindrops {
    pub fn new() -> Self {
        let mut bins = [Vec3::ZERO; BINS + 1];
        for ray in 0..RAYS {
            // Each ray stands for an equal share of the drop's cross-section, at its own wavelength in each band.
            let sine = ((ray as f32 + 0.5) / RAYS as f32).sqrt();
            let indices = SHORT_WAVE_INDEX.lerp(LONG_WAVE_INDEX, (ray as f32 * 0.618_034).fract());
            for colour in 0..3 {
                let (incident, refracted) = (sine.asin(), (sine / indices[colour]).asin());
                let reflected = reflectances(indices[colour], incident, refracted);
                for chords in 0..ORDERS {
                    let share = |r: f32| if chords == 0 { r } else { (1.0 - r).powi(2) * r.powi(chords - 1) };
                    let energy = 0.25 * (share(reflected[0]) + share(reflected[1])) / RAYS as f32;
                    let turn = 2.0 * incident - PI + chords as f32 * (PI - 2.0 * refracted);
                    let at = turn.cos().acos() / PI * BINS as f32;
                    bins[at as usize][colour] += energy * (1.0 - at.fract());
                    bins[(at as usize + 1).min(BINS)][colour] += energy * at.fract();
                }
            }
        }
        let width = PI / BINS as f32;
        for (bin, energy) in bins.iter_mut().enumerate() {
            // The bins at the poles are cones, whose triangular filter holds as much as a sine of a sixth of a width.
            *energy /= 2.0 * PI * width * (bin as f32 * width).sin().max(width / 6.0);
        }
        Self(bins)
    }

    /// At a scattering angle in radians.
    pub fn geometric(&self, angle: f32) -> Vec3 {
        let at = (angle / PI * BINS as f32).min(BINS as f32 - 1e-3);
        self.0[at as usize].lerp(self.0[at as usize + 1], at.fract())
    }
}
