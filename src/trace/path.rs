//! One path of light, followed backward from the camera through cloud, air and ground.

use super::tracking::{Collision, InSheet, Tracking, free_path};
use crate::atmosphere::air::{AIR_TOP, RAYLEIGH_HEIGHT};
use crate::frame::picture::RayResult;
use crate::frame::sky::Sky;
use crate::maths::curved_ray::{CurvedRay, EARTH_RADIUS};
use crate::maths::functions::{FAR, PI, angle_between};
use crate::maths::random::Random;
use crate::medium::cloud::Cloud;
use crate::medium::phase::{
    PHASE_AEROSOL, PHASE_ANALYTIC, PHASE_RAYLEIGH, henyey_greenstein, sample_henyey_greenstein, sample_tabulated,
    tabulated,
};
use crate::medium::shapes::sheet::sheet_sun;
use glam::{Vec3, Vec4};
use std::f32::consts::TAU;

/// A shadow ray is left to roulette once it could add less than this share of the sun, per steradian.
const NEGLIGIBLE: f32 = 0.003;

/// What turns a path at a vertex.
#[derive(Clone, Copy)]
enum Scatterer {
    Table(u32),
    Lobe(f32),
    Ground,
}

impl Scatterer {
    fn of(cloud: &Cloud) -> Self {
        if cloud.optics.phase == PHASE_ANALYTIC {
            Self::Lobe(cloud.optics.anisotropy)
        } else {
            Self::Table(cloud.optics.phase)
        }
    }

    /// The density of turning from `axis` to `direction`. For the ground the axis is the vertical.
    #[inline]
    fn value(self, axis: Vec3, direction: Vec3) -> Vec3 {
        match self {
            Self::Table(row) => tabulated(row, angle_between(axis, direction)),
            Self::Lobe(g) => Vec3::splat(henyey_greenstein(g, axis.dot(direction))),
            Self::Ground => Vec3::splat(axis.dot(direction).max(0.0) / PI),
        }
    }

    #[inline]
    fn sample(self, axis: Vec3, random: &mut Random) -> Vec3 {
        let cosine = match self {
            Self::Table(row) => sample_tabulated(row, random.unit()),
            Self::Lobe(g) => sample_henyey_greenstein(g, random.unit()),
            Self::Ground => (1.0 - random.unit()).sqrt(),
        };
        let ((across, along), (sine, turn)) = (axis.any_orthonormal_pair(), (TAU * random.unit()).sin_cos());
        (axis * cosine + (across * sine + along * turn) * (1.0 - cosine * cosine).max(0.0).sqrt()).normalize()
    }
}

/// A place on a path.
#[derive(Clone, Copy)]
struct Vertex<'a> {
    /// Among the layers: its y is the altitude that they are measured by.
    point: Vec3,
    /// Its altitude above the round Earth, which the air is measured by, and the vertical there.
    altitude: f32,
    up: Vec3,
    sheet: Option<(&'a Cloud, InSheet)>,
}

pub struct Path<'a> {
    from: Vertex<'a>,
    direction: Vec3,
    weight: Vec3,
}

enum Event<'a> {
    Cloud(Collision<'a>),
    Air(f32, u32),
    Ground(f32),
    Space,
}

pub struct Tracer<'a> {
    sky: &'a Sky,
    tracking: Tracking<'a>,
    cloud_top: f32,
}

impl<'a> Tracer<'a> {
    pub fn new(sky: &'a Sky) -> Self {
        let cloud_top = sky.medium.clouds().iter().map(Cloud::top).fold(0.0, f32::max);
        Self { sky, tracking: Tracking::new(&sky.medium), cloud_top }
    }

    /// The same ray among the layers, and in the air.
    #[inline]
    fn rays(&self, from: &Vertex, direction: Vec3) -> (CurvedRay, CurvedRay) {
        let local = direction.with_y(direction.dot(from.up).clamp(-1.0, 1.0));
        let air = CurvedRay::new(from.point.with_y(from.altitude), local, true);
        (if self.sky.lighting.curved != 0 { air } else { CurvedRay::new(from.point, direction, false) }, air)
    }

    /// The first collision with the air within `reach`. Colours share one path and are reweighted (Kutz et al. 2017).
    fn collide_with_air(
        &self,
        ray: &CurvedRay,
        reach: f32,
        weight: &mut Vec3,
        random: &mut Random,
    ) -> Option<(f32, u32)> {
        let bounds = ray.crossings(AIR_TOP);
        let (mut t, end) = (bounds.x.max(0.0), bounds.y.min(reach));
        while t < end {
            // Over one stretch the air is no thicker than at its lowest point; the margin covers the ozone.
            let stop = (t + RAYLEIGH_HEIGHT / (3.0 * ray.climb(t).abs() + 0.1)).max(t.next_up()).min(end);
            let lowest = ray.point((-ray.direction.y / ray.bend).clamp(t, stop)).y;
            let bound = 1.2 * self.sky.air.at(lowest).extinction.max_element() + 2.2e-6;
            t += free_path(random) / bound;
            if t >= stop {
                t = stop;
                continue;
            }
            let air = self.sky.air.at(ray.point(t).y);
            let outcomes = [air.rayleigh, air.aerosol, bound - air.extinction].map(|rate| *weight * rate / bound);
            let chances = outcomes.map(|outcome| outcome.element_sum());
            let total = chances.iter().sum::<f32>();
            let draw = random.unit() * total;
            let chosen = usize::from(draw >= chances[0]) + usize::from(draw >= chances[0] + chances[1]);
            *weight = outcomes[chosen] * total / chances[chosen].max(1e-30);
            if chosen < 2 {
                return Some((t, [PHASE_RAYLEIGH, PHASE_AEROSOL][chosen]));
            }
        }
        None
    }

    #[inline]
    fn fly(&self, (layers, air): &(CurvedRay, CurvedRay), weight: &mut Vec3, random: &mut Random) -> Event<'a> {
        let lighting = &self.sky.lighting;
        let cloud = self.tracking.collide(layers, layers.ground().min(lighting.range), random);
        // As in real time, the horizon is the round Earth's.
        let ground = if lighting.air == 0.0 || air.ground() < FAR { layers.ground().min(air.ground()) } else { FAR };
        let reach = cloud.map_or(ground, |cloud| cloud.t.min(air.ground()));
        let in_air = (lighting.air > 0.0).then(|| self.collide_with_air(air, reach, weight, random)).flatten();
        match (in_air, cloud) {
            (Some((t, row)), _) => Event::Air(t, row),
            (_, Some(cloud)) => Event::Cloud(cloud),
            _ if ground < FAR => Event::Ground(ground),
            _ => Event::Space,
        }
    }

    /// The light of the sun and moon that a vertex turns toward the camera. `importance` is the path's weight.
    #[inline]
    fn direct(&self, at: &Vertex, scatterer: Scatterer, axis: Vec3, importance: f32, random: &mut Random) -> Vec3 {
        let lighting = &self.sky.lighting;
        let mut sum = Vec3::ZERO;
        for light in &lighting.lights[..lighting.light_count as usize] {
            let turned = scatterer.value(axis, light.direction);
            let negligible = NEGLIGIBLE / (turned.y * importance).max(1e-9);
            let mut passed = 1.0;
            if at.point.y < self.cloud_top || light.direction.y < 0.0 {
                passed = self.tracking.to_light(
                    &CurvedRay::new(at.point, light.direction, false),
                    lighting.shadow_reach,
                    negligible,
                    random,
                );
            }
            if passed == 0.0 {
                continue;
            }
            if let Some((_, InSheet { below, depth })) = at.sheet {
                let (sine, above) = sheet_sun(light.direction);
                passed *= above * ((below - depth) / sine).exp() + (1.0 - above) * (-below / sine).exp();
            }
            sum += light.illuminance * turned * passed * self.sky.air.sunlight(at.altitude, light.direction.dot(at.up));
        }
        sum
    }

    fn vertex_at(
        &self,
        from: &Vertex,
        direction: Vec3,
        (layers, air): &(CurvedRay, CurvedRay),
        event: &Event<'a>,
    ) -> Option<Vertex<'a>> {
        let (t, point, sheet) = match *event {
            Event::Cloud(Collision { t, cloud, sheet: Some(sheet) }) => {
                (t, layers.point(t).with_y(cloud.base), Some((cloud, sheet)))
            }
            Event::Cloud(Collision { t, .. }) => (t, layers.point(t), None),
            Event::Ground(t) => (t, layers.point(t).with_y(0.0), None),
            // Clear of the flat layers, a point in the air keeps its true altitude.
            Event::Air(t, _) if !(0.0..self.cloud_top).contains(&layers.point(t).y) => {
                (t, layers.point(t).with_y(air.point(t).y.max(layers.point(t).y)), None)
            }
            Event::Air(t, _) => (t, layers.point(t), None),
            Event::Space => return None,
        };
        let up = (from.up + direction * (t / (EARTH_RADIUS + from.altitude))).normalize();
        Some(Vertex { point, altitude: point.y, up, sheet })
    }

    /// Follows a path to its next vertex, and pushes whatever goes on from there. Returns the light found.
    ///
    /// Most noise comes from the rare paths that happen to head for the sun, where the forward peak is. So in
    /// sunlit cloud a branch is also sent that way, the two share the weight by the balance heuristic, and
    /// roulette spares a path for as long as it heads sunward (after Buras and Mayer 2011).
    #[inline]
    fn advance(&self, path: Path<'a>, waiting: &mut Vec<Path<'a>>, random: &mut Random) -> Vec3 {
        let (lighting, direction, mut weight) = (&self.sky.lighting, path.direction, path.weight);
        let rays = self.rays(&path.from, direction);
        let within_sheet = path
            .from
            .sheet
            .map(|(cloud, sheet)| (cloud, InSheet { below: sheet.below + free_path(random) * direction.y, ..sheet }));
        let event = match within_sheet {
            Some((cloud, sheet)) if (0.0..sheet.depth).contains(&sheet.below) => {
                Event::Cloud(Collision { t: 0.0, cloud, sheet: Some(sheet) })
            }
            _ => self.fly(&rays, &mut weight, random),
        };
        let Some(at) = self.vertex_at(&path.from, direction, &rays, &event) else {
            return weight * lighting.night_sky;
        };
        let (scatterer, albedo, axis) = match event {
            Event::Cloud(hit) => (Scatterer::of(hit.cloud), hit.cloud.optics.albedo - hit.cloud.optics.tint, direction),
            Event::Air(_, row) => (Scatterer::Table(row), Vec3::ONE, direction),
            _ => (Scatterer::Ground, lighting.ground_albedo, if lighting.curved != 0 { at.up } else { Vec3::Y }),
        };
        weight *= albedo;
        let light = weight * self.direct(&at, scatterer, axis, weight.max_element(), random);

        let peaked = matches!(event, Event::Cloud(hit) if hit.cloud.optics.anisotropy > 0.6);
        let branching = if peaked && light != Vec3::ZERO { weight.max_element().min(1.0) } else { 0.0 };
        let branches = branching > 0.0 && random.unit() < branching;
        for about in [axis, lighting.key_direction()].into_iter().take(1 + usize::from(branches)) {
            let direction = scatterer.sample(about, random);
            let sunward = if peaked { scatterer.value(lighting.key_direction(), direction).y } else { 0.0 };
            let mut weight = weight;
            if branching > 0.0 {
                let onward = scatterer.value(axis, direction).y;
                weight *= onward / (onward + branching * sunward);
            }
            let survival = 2.0 * weight.max_element() * (1.0 + 3.0 * sunward);
            if survival >= 1.0 || random.unit() < survival {
                waiting.push(Path { from: at, direction, weight: weight / survival.min(1.0) });
            }
        }
        light
    }

    /// The radiance along a camera ray. `waiting` is scratch space.
    pub fn radiance(&self, ray: &CurvedRay, waiting: &mut Vec<Path<'a>>, random: &mut Random) -> RayResult {
        let from = Vertex { point: ray.origin, altitude: ray.origin.y, up: Vec3::Y, sheet: None };
        let mut seen = RayResult::NOTHING;
        waiting.push(Path { from, direction: ray.direction, weight: Vec3::ONE });
        while let Some(path) = waiting.pop() {
            seen.light += self.advance(path, waiting, random).extend(0.0);
        }
        let discs = &self.sky.discs;
        let may_show = discs.has_night_sky() || (discs.sun != Vec3::ZERO && ray.direction.dot(discs.to_sun) > 0.9);
        if may_show && CurvedRay::new(ray.origin, ray.direction, true).ground() == FAR {
            seen.light.w = self.clouds_alone(ray, random).cloud.z;
        }
        seen
    }

    /// The passes that show only the clouds. With no forward peak taken out, opacity is one minus transmittance.
    pub fn clouds_alone(&self, ray: &CurvedRay, random: &mut Random) -> RayResult {
        let Some(hit) = self.tracking.collide(ray, ray.ground().min(self.sky.lighting.range), random) else {
            return RayResult::NOTHING;
        };
        RayResult { light: Vec4::ZERO, cloud: Vec4::new(hit.t / 1000.0, 1.0, 0.0, 0.0) }
    }
}
