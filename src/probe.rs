//! Questions about one point, ray or segment, answered on the CPU.

use crate::cpu::walk::Walker;
use crate::geometry::{Plane, Ray, Segment};
use crate::lens::Lens;
use crate::medium::cloud::Cloud;
use crate::medium::down_then_up;
use crate::medium::grid::{Grid, check_grid_size};
use crate::medium::shape::Sight;
use crate::texture::Texture;
use crate::track::{FAR, Track};
use crate::{Error, Result, Scene, Sky};
use glam::{DVec3, UVec3, Vec2, Vec3, Vec3Swizzles};

/// The step growth of a probe's walk, which is finer than any picture's.
pub const PROBE_GROWTH: f32 = 0.004;

/// A ray or a segment to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    /// Its direction need not be a unit vector.
    Ray(Ray),
    /// It stops at its end.
    Segment(Segment),
}

/// Where a line meets the plane at a layer's `height`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The distance along the line.
    pub t: f64,
    /// The point, whose y is its altitude.
    pub point: DVec3,
    /// Whether that is inside the layer's region. With no region it always is.
    pub inside_region: bool,
    /// The noise that the layer is cut from.
    pub noise: f32,
    /// A sheet's vertical optical depth, or a volume's extinction per metre.
    pub density: f32,
}

impl Hit {
    /// The hit in words, for the layer that was hit.
    pub fn describe(&self, layer: &crate::scene::Layer) -> String {
        let unit = if layer.kind.is_thin() { "" } else { " /m" };
        let region = match self.inside_region {
            _ if layer.region.is_empty() => "",
            true => ", inside the region",
            false => ", outside the region",
        };
        format!("t = {:.1} m at {:.0}, density {:.3}{unit}{region}", self.t, self.point, self.density)
    }
}

/// What a line meets.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The share of light that passes the clouds unscattered, along the line.
    pub transmittance: f32,
    /// The same from its start toward the sun.
    pub sun_transmittance: f32,
    /// For each of the scene's layers.
    pub layers: Vec<Option<Hit>>,
}

impl Line {
    /// The line as a unit ray, and its length.
    pub(crate) fn measured(&self) -> Result<(Ray, f64)> {
        let (ray, length) = match *self {
            Self::Ray(ray) => (Ray { direction: ray.direction.normalize_or_zero(), ..ray }, f64::INFINITY),
            Self::Segment(segment) => (segment.ray(), segment.length()),
        };
        if ray.direction == DVec3::ZERO || !ray.origin.is_finite() || ray.origin.abs().max_element() > 1e8 {
            return Err(Error::Input("a probe needs a start within 1e8 m, and a direction or another end".into()));
        }
        Ok((ray, length))
    }
}

impl Sky {
    /// The same sky with its camera over a place, so that f32 is precise there.
    pub(crate) fn centred_on(&self, place: DVec3) -> Result<Sky> {
        let mut scene: Scene = self.scene().clone();
        scene.camera.position = place.with_y(scene.camera.position.y);
        let mut sky = self.clone();
        sky.update(&scene)?;
        Ok(sky)
    }

    pub(crate) fn track(&self, ray: &Ray) -> Track {
        Track::new(self.relative(ray.origin), ray.direction.as_vec3(), self.scene().world.curvature)
    }

    /// Each layer's own cloud, empty ones included.
    pub(crate) fn layer_clouds(&self) -> impl Iterator<Item = Cloud> {
        (0..self.scene().layers.len()).map(|index| self.medium.clouds_of(self.scene(), index)[0])
    }

    /// The extinction of the volume layers at a point, per metre.
    pub fn density(&self, point: DVec3) -> f32 {
        self.medium.extinction(self.relative(point))
    }

    fn transmittance_along(&self, ray: &Ray, length: f64) -> f32 {
        let track = self.track(ray);
        let reach = (length as f32).min(track.ground()).min(self.lighting.range + 3.0 * track.origin.y.abs());
        let walker = Walker {
            medium: &self.medium,
            lens: &Lens::default(),
            track,
            growth: PROBE_GROWTH,
            dither: Vec2::splat(0.5),
        };
        let sheets = down_then_up(self.medium.sheets()).map(|(cloud, rising)| match track.passes(cloud.base, rising) {
            t if t <= reach => self.medium.sheet_at(cloud, track.point(t).xz(), 0.0) / track.climb(t).abs().max(1e-5),
            _ => 0.0,
        });
        walker.walk(reach).transmittance() * (-sheets.sum::<f32>()).exp()
    }

    /// The share of light that passes the clouds unscattered between two points.
    pub fn transmittance(&self, from: DVec3, to: DVec3) -> f32 {
        Line::Segment(Segment { from, to })
            .measured()
            .map_or(1.0, |(ray, length)| self.transmittance_along(&ray, length))
    }

    /// `None` once the Earth hides the sun.
    pub(crate) fn sun_ray(&self, origin: DVec3) -> Option<Ray> {
        let direction = crate::geometry::direction(self.scene().sun.azimuth, self.scene().sun.elevation);
        (direction.y as f32 >= crate::optics::air::horizon(origin.y as f32)).then_some(Ray { origin, direction })
    }

    /// The share of the sun's disc that shows through the clouds at a point. It is 0 after sunset.
    pub fn sun_transmittance(&self, point: DVec3) -> f32 {
        let line = self.sun_ray(point).and_then(|ray| Line::Ray(ray).measured().ok());
        line.map_or(0.0, |(ray, length)| self.transmittance_along(&ray, length))
    }

    /// Follows a line through every layer.
    pub fn probe(&self, line: &Line) -> Result<Probe> {
        let (ray, length) = line.measured()?;
        let sky = self.centred_on(ray.origin)?;
        let (track, medium) = (sky.track(&ray), &sky.medium);
        let hits = sky.layer_clouds().zip(&sky.scene().layers).map(|(cloud, layer)| {
            let height = if layer.file.is_some() { cloud.base.into() } else { layer.height };
            let t = match line {
                _ if track.bend > 0.0 => {
                    let first = track.passes(cloud.base, false).min(track.passes(cloud.base, true));
                    Some(f64::from(first)).filter(|&t| first < FAR && t <= length)
                }
                Line::Ray(_) => ray.hit_plane(&Plane::horizontal(height)),
                Line::Segment(segment) => segment.hit_plane(&Plane::horizontal(height)),
            }?;
            let point = ray.at(t).with_y(height);
            let local = sky.relative(point);
            let noise = medium.sheet_noise(&cloud, local.xz(), 0.0);
            let density = if cloud.is_sheet() {
                medium.sheet_depth(&cloud, local.xz(), noise)
            } else {
                medium.cloud_shape(&cloud, local, Sight::SHARP).density()
            };
            Some(Hit {
                t,
                point,
                inside_region: layer.outline().is_none_or(|outline| outline.contains(point)),
                noise,
                density,
            })
        });
        Ok(Probe {
            transmittance: sky.transmittance_along(&ray, length),
            sun_transmittance: sky.sun_transmittance(ray.origin),
            layers: hits.collect(),
        })
    }

    /// Samples the extinction of a box. A sheet is spread over the cell that it lies in.
    pub fn sample_grid(&self, low: Vec3, high: Vec3, size: UVec3) -> Result<Grid> {
        check_grid_size(size).map_err(|problem| Error::Input(format!("cannot sample the box: {problem}")))?;
        if !(high.cmpgt(low).all() && low.abs().max(high.abs()).max_element() <= 1e8) {
            return Err(Error::Input(format!("the box's corner {high} must be above, east and south of {low}")));
        }
        let sky = self.centred_on(low.as_dvec3())?;
        let cell = (high - low) / size.as_vec3();
        let texture = Texture::from_fn(size, |at| {
            let point = Vec3::Y * low.y + (at.as_vec3() + 0.5) * cell;
            let sheets =
                sky.medium.sheets().iter().filter(|sheet| ((sheet.base - low.y) / cell.y).floor() == at.y as f32);
            sky.medium.extinction(point)
                + sheets.map(|sheet| sky.medium.sheet_at(sheet, point.xz(), 0.0) / cell.y).sum::<f32>()
        });
        Ok(Grid { size, low, high, values: texture.texels })
    }
}
