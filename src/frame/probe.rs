//! Questions about one point, ray or segment, answered on the CPU. Twin of `shaders/gpu/passes/probe.wgsl`.

use super::sky::Sky;
use crate::atmosphere::air::horizon;
use crate::camera::lens::Lens;
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::FAR;
use crate::maths::geometry::{Plane, Ray, Segment};
use crate::maths::layout::shared_constants;
use crate::maths::texture::Texture;
use crate::medium::cloud::Cloud;
use crate::medium::grid_file::{Grid, check_bounds, check_grid_size};
use crate::medium::opacity_march::{OpacityMarch, SPENT, Stepper};
use crate::medium::shapes::sample::Footprint;
use crate::medium::slabs::down_then_up;
use crate::scene::Scene;
use crate::{Error, Result};
use glam::{DVec3, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    /// The step growth of a probe's march, which is as fine as any picture's.
    PROBE_GROWTH: f32 = 0.004;
    /// A line has met cloud at the first of these optical depths that it reaches. The first is what `coverage` counts
    /// as cloudy, and the rest find fainter wisps. At the very edge the density would always be 0.
    MEETING_DEPTHS: Vec4 = Vec4::new(0.1, 0.01, 0.001, 0.0001);
}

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
    /// A sheet's vertical optical depth, or a volume's extinction per metre at its very base, which is usually 0.
    pub density: f32,
}

impl Hit {
    /// The hit in words, for the layer that was hit.
    pub fn describe(&self, layer: &crate::scene::Layer) -> String {
        let region = match self.inside_region {
            _ if layer.region.is_empty() => "",
            true => ", inside the region",
            false => ", outside the region",
        };
        format!("t = {:.1} m at {:.0}{region}", self.t, self.point)
    }
}

/// Where a line first meets a layer's cloud.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meeting {
    /// The distance along the line.
    pub t: f64,
    /// The point, whose y is its altitude.
    pub point: DVec3,
    /// A sheet's vertical optical depth there, or a volume's extinction per metre.
    pub density: f32,
}

/// A line's way through one layer's cloud, without what falls from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    /// `None` if it meets no cloud of this layer.
    pub meeting: Option<Meeting>,
    /// The layer's optical depth along the whole line.
    pub optical_depth: f32,
}

impl Passage {
    /// `t` is negative where there is no meeting.
    pub(crate) fn new(sky: &Sky, ray: &Ray, t: f32, density: f32, optical_depth: f32) -> Self {
        let point = ray.at(t.into()).with_y(sky.curved_ray(ray).point(t).y.into());
        Self { meeting: (t >= 0.0).then_some(Meeting { t: t.into(), point, density }), optical_depth }
    }

    /// The passage in words, for the layer that it is through.
    pub fn describe(&self, layer: &crate::scene::Layer) -> String {
        let Some(Meeting { t, point, density }) = self.meeting else { return "meets no cloud".into() };
        let unit = if layer.kind.is_thin() { "" } else { " /m" };
        // Two significant digits, however faint.
        let digits = (1.0 - density.log10().floor()).clamp(1.0, 9.0) as usize;
        let depth = self.optical_depth;
        format!("meets cloud at t = {t:.1} m at {point:.0}, density {density:.digits$}{unit}; optical depth {depth:.2}")
    }
}

/// What a line meets.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The share of light that passes the clouds, their precipitation and any fog unscattered, along the line.
    pub transmittance: f32,
    /// The share of green light that the air alone passes. Times `transmittance`, it is all that gets through.
    pub air_transmittance: f32,
    /// The same as `transmittance`, from its start toward the sun.
    pub sun_transmittance: f32,
    /// For each of the scene's layers, where the line meets its plane.
    pub layers: Vec<Option<Hit>>,
    /// For each of them, the line's way through its cloud.
    pub passages: Vec<Passage>,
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

    pub(crate) fn curved_ray(&self, ray: &Ray) -> CurvedRay {
        CurvedRay::new(self.relative(ray.origin), ray.direction.as_vec3(), self.scene().world.curvature)
    }

    /// The extinction of the volume layers at a point, per metre.
    pub fn density(&self, point: DVec3) -> f32 {
        self.medium.extinction(self.relative(point))
    }

    /// The same sky with one cloud alone in it, whose optical depths are the true ones.
    pub(crate) fn with_only(&self, cloud: Cloud) -> Sky {
        let mut sky = self.clone();
        sky.medium.arrange(vec![Cloud { optics: cloud.optics.with_peak(0.0), ..cloud }]);
        sky
    }

    /// Follows a line up to the optical depth `limit`. Gives its march through the volumes, what the obscurants
    /// pass, and for each sheet that it passes, the distance, the vertical optical depth, and the optical depth along the line.
    fn follow(&self, ray: &Ray, length: f64, limit: f32) -> (OpacityMarch, f32, impl Iterator<Item = Vec3>) {
        let (ray, medium) = (self.curved_ray(ray), &self.medium);
        let reach = (length as f32).min(ray.ground()).min(self.lighting.range + 3.0 * ray.origin.y.abs());
        let stepper = Stepper { medium, lens: &Lens::default(), ray, growth: PROBE_GROWTH, dither: Vec2::splat(0.5) };
        let sheets = down_then_up(medium.sheets()).filter_map(move |(cloud, rising)| {
            let t = Some(ray.passes(cloud.base, rising)).filter(|&t| t <= reach)?;
            let depth = medium.sheet_at(cloud, ray.point(t).xz(), 0.0);
            Some(Vec3::new(t, depth, depth / ray.climb(t).abs().max(1e-5)))
        });
        (
            stepper.march_volumes_until(reach, MEETING_DEPTHS, limit),
            stepper.march_obscurants(reach, Vec4::ZERO).transmittance(),
            sheets,
        )
    }

    fn transmittance_along(&self, ray: &Ray, length: f64) -> f32 {
        let (volumes, obscurants, sheets) = self.follow(ray, length, SPENT);
        volumes.transmittance() * obscurants * (-sheets.map(|sheet| sheet.z).sum::<f32>()).exp()
    }

    /// The share of green light that the air alone passes. It is spherical even where the layers are flat.
    pub(crate) fn air_transmittance(&self, ray: &Ray, length: f64) -> f32 {
        let ray = CurvedRay::new(self.relative(ray.origin), ray.direction.as_vec3(), true);
        (-self.air.depth_along(&ray, (length as f32).min(ray.ground())).y).exp()
    }

    fn passage(&self, cloud: Cloud, ray: &Ray, length: f64) -> Passage {
        let alone = self.with_only(cloud);
        let (march, _, sheets) = alone.follow(ray, length, FAR);
        let sheets: Vec<Vec3> = sheets.filter(|sheet| sheet.y > 0.0).collect();
        let in_volume = (0..4).find(|&mark| march.marks[mark] < march.depth).map(|mark| march.distances[mark]);
        let (t, density) = match (in_volume, sheets.first()) {
            (Some(t), _) => {
                (t, self.medium.cloud_shape(&cloud, self.curved_ray(ray).point(t), Footprint::POINT).density())
            }
            (None, Some(sheet)) => (sheet.x, sheet.y),
            (None, None) => (-1.0, 0.0),
        };
        Passage::new(self, ray, t, density, march.true_depth + sheets.iter().map(|sheet| sheet.z).sum::<f32>())
    }

    /// The share of light that passes the clouds unscattered between two points.
    pub fn transmittance(&self, from: DVec3, to: DVec3) -> f32 {
        Line::Segment(Segment { from, to })
            .measured()
            .map_or(1.0, |(ray, length)| self.transmittance_along(&ray, length))
    }

    /// `None` once the Earth hides the sun.
    pub(crate) fn sun_ray(&self, origin: DVec3) -> Option<Ray> {
        let direction = crate::maths::geometry::direction(self.scene().sun.azimuth, self.scene().sun.elevation);
        (direction.y as f32 >= horizon(origin.y as f32)).then_some(Ray { origin, direction })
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
        let (curved, medium) = (sky.curved_ray(&ray), &sky.medium);
        let hits = sky.medium.layers.iter().copied().zip(&sky.scene().layers).map(|(cloud, layer)| {
            let height = if layer.file.is_some() { cloud.base.into() } else { layer.height };
            let t = match line {
                _ if curved.bend > 0.0 => {
                    let first = curved.passes(cloud.base, false).min(curved.passes(cloud.base, true));
                    Some(f64::from(first)).filter(|&t| first < FAR && t <= length)
                }
                Line::Ray(_) => ray.hit_plane(&Plane::horizontal(height)),
                Line::Segment(segment) => segment.hit_plane(&Plane::horizontal(height)),
            }?;
            let point = ray.at(t).with_y(height);
            let local = sky.relative(point);
            let noise = medium.sheet_noise(&cloud, local.xz(), 0.0);
            let density = if cloud.is_sheet() {
                medium.sheet_at(&cloud, local.xz(), 0.0)
            } else {
                medium.cloud_shape(&cloud, local, Footprint::POINT).density()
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
            air_transmittance: sky.air_transmittance(&ray, length),
            layers: hits.collect(),
            passages: sky.medium.layers.iter().copied().map(|cloud| sky.passage(cloud, &ray, length)).collect(),
        })
    }

    /// Samples the extinction of a box. A sheet is spread over the cell that it lies in.
    pub fn sample_grid(&self, low: Vec3, high: Vec3, size: UVec3) -> Result<Grid> {
        let refuse = |problem| Error::Input(format!("cannot make a grid of the box: {problem}"));
        check_grid_size(size).and(check_bounds(low, high)).map_err(refuse)?;
        let sky = self.centred_on(low.as_dvec3())?;
        let cell = (high - low) / size.as_vec3();
        let texture = Texture::from_fn(size, |at| {
            let point = Vec3::Y * low.y + (at.as_vec3() + 0.5) * cell;
            let sheets =
                sky.medium.sheets().iter().filter(|sheet| ((sheet.base - low.y) / cell.y).floor() == at.y as f32);
            sky.medium.extinction(point)
                + sheets.map(|sheet| sky.medium.sheet_at(sheet, point.xz(), 0.0) / cell.y).sum::<f32>()
        });
        let grid = Grid { size, low, high, values: texture.texels };
        grid.check().map(|()| grid).map_err(refuse)
    }
}
