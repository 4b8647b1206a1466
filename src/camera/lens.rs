//! From pixels to rays. Twin of `shaders/camera/lens.wgsl`.

use crate::maths::functions::PI;
use crate::maths::geometry::{Ray, direction};
use crate::maths::layout::{shared_constants, shared_struct};
use crate::scene::{Camera, Projection};
use glam::{DVec3, Mat4, UVec2, Vec2, Vec3, Vec4};
use std::f32::consts::FRAC_PI_2;

shared_constants! {
    /// Perspective or orthographic: origin and direction are both linear in the pixel's place.
    LENS_PLANAR: u32 = 0;
    LENS_EQUIRECT: u32 = 1;
    LENS_FISHEYE: u32 = 2;
    LENS_CUBEMAP: u32 = 3;
}
/// Detail is never faded more than for a pixel this wide, in radians, so a thumbnail shows the same clouds.
const COARSEST_PIXEL: f32 = 0.0015;
/// An orthographic view likewise fades no more detail than a picture this many pixels high would.
const COARSEST_HEIGHT: f32 = 720.0;

shared_struct! {
    /// Positions are relative to the scene's camera, at sea level. The image spans -1..1, with y up.
    Lens {
        origin: Vec3,
        kind: u32,
        forward: Vec3,
        /// The width of the widest pixel, in radians.
        pixel_angle: f32,
        right: Vec3,
        /// Detail is faded over this many metres, plus `footprint_growth` for each metre of distance.
        footprint: f32,
        up: Vec3,
        footprint_growth: f32,
        origin_right: Vec3,
        width: f32,
        origin_up: Vec3,
        height: f32,
    }
}

#[derive(Clone, Copy)]
pub struct CameraRay {
    pub origin: Vec3,
    pub direction: Vec3,
    /// False in a fisheye's corners.
    pub in_view: bool,
}

/// The size of the whole image: a cubemap's six faces lie side by side.
pub fn image_size(camera: &Camera, size: UVec2) -> UVec2 {
    if camera.projection == Projection::Cubemap { size.saturating_mul(UVec2::new(6, 1)) } else { size }
}

/// The place in an image of `size` pixels that [`Lens::image_from_point`] has taken a point to.
pub fn pixel_from_clip(clip: Vec4, size: Vec2) -> Vec2 {
    (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * size
}

/// KTX2's faces, +X -X +Y -Y +Z -Z, with its left-handed z turned into ours.
fn cube_direction(face: u32, at: Vec2) -> Vec3 {
    let sign = if face & 1 == 0 { 1.0 } else { -1.0 };
    match face / 2 {
        0 => Vec3::new(sign, at.y, sign * at.x),
        1 => Vec3::new(at.x, sign, sign * at.y),
        _ => Vec3::new(sign * at.x, at.y, -sign),
    }
}

impl Lens {
    /// `size` is that of the whole image.
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let Vec2 { x: width, y: height } = size.as_vec2();
        let pitch = if camera.projection == Projection::Equirect { 0.0 } else { camera.pitch };
        let (forward, right) =
            (direction(camera.heading, pitch).as_vec3(), direction(camera.heading + 90.0, 0.0).as_vec3());
        let mut lens = Self { origin: Vec3::Y * camera.position.y as f32, forward, width, height, ..Self::default() };
        let spread = |half: f32| (right * half * width / height, right.cross(forward) * half);
        match camera.projection {
            Projection::Perspective => (lens.right, lens.up) = spread((camera.fov.to_radians() / 2.0).tan() as f32),
            Projection::Orthographic => (lens.origin_right, lens.origin_up) = spread(camera.extent as f32 / 2.0),
            Projection::Equirect => (lens.kind, lens.right) = (LENS_EQUIRECT, right),
            Projection::Fisheye => lens.kind = LENS_FISHEYE,
            Projection::Cubemap => lens.kind = LENS_CUBEMAP,
        }
        lens.measured()
    }

    /// Fills in the size of a pixel.
    pub fn measured(mut self) -> Self {
        self.pixel_angle = match self.kind {
            LENS_PLANAR => (2.0 * self.up.length() / self.height).max(1e-6),
            LENS_EQUIRECT => (PI / self.height).max(2.0 * PI / self.width),
            LENS_FISHEYE => PI / self.width.min(self.height),
            _ => 2.0 / self.height,
        };
        self.footprint = 2.0 * self.origin_up.length() / self.height.max(COARSEST_HEIGHT);
        self.footprint_growth = self.pixel_angle.min(COARSEST_PIXEL);
        self
    }

    /// For a planar lens, from a point to the image; `z` is positive in front of the camera.
    pub fn image_from_point(&self) -> Mat4 {
        let perspective = self.right != Vec3::ZERO;
        let (right, up) = if perspective { (self.right, self.up) } else { (self.origin_right, self.origin_up) };
        let mut rows =
            Mat4::from_cols(right.extend(0.0), up.extend(0.0), self.forward.extend(0.0), self.origin.extend(1.0))
                .inverse()
                .transpose();
        if perspective {
            rows.w_axis = rows.z_axis;
        }
        rows.transpose()
    }

    pub fn unfiltered(self) -> Self {
        Self { footprint: 0.0, footprint_growth: 0.0, ..self }
    }

    pub fn footprint_at(&self, distance: f32) -> f32 {
        self.footprint + self.footprint_growth * distance
    }

    /// The ray through a place in the image, in pixels from its top left corner.
    pub fn camera_ray(&self, pixel: Vec2) -> CameraRay {
        let size = Vec2::new(self.width, self.height);
        let at = (2.0 * pixel / size - 1.0) * Vec2::new(1.0, -1.0);
        let mut in_view = true;
        let direction = match self.kind {
            LENS_PLANAR => self.forward + self.right * at.x + self.up * at.y,
            LENS_EQUIRECT => {
                let ((across, ahead), (rise, level)) = ((at.x * PI).sin_cos(), (at.y * FRAC_PI_2).sin_cos());
                (self.forward * ahead + self.right * across) * level + Vec3::Y * rise
            }
            LENS_FISHEYE => {
                let at = at * size / size.min_element();
                let (radius, (level, rise)) = (at.length(), (at.length().min(1.0) * FRAC_PI_2).sin_cos());
                in_view = radius <= 1.0;
                Vec3::new(-at.x, 0.0, -at.y) * level / radius.max(1e-9) + Vec3::Y * rise
            }
            _ => {
                let face = (pixel.x / self.width * 6.0).floor().clamp(0.0, 5.0);
                cube_direction(face as u32, Vec2::new((at.x + 1.0) * 6.0 - 2.0 * face - 1.0, at.y))
            }
        };
        let origin = self.origin + self.origin_right * at.x + self.origin_up * at.y;
        CameraRay { origin: origin.with_y(origin.y.max(0.0)), direction: direction.normalize(), in_view }
    }
}

impl Camera {
    /// The ray through a place in an image of `size`, measured from its top left corner.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let camera_ray = Lens::new(self, size.as_uvec2().max(UVec2::ONE)).camera_ray(pixel);
        Ray {
            origin: self.position.with_y(0.0) + camera_ray.origin.as_dvec3(),
            direction: camera_ray.direction.as_dvec3(),
        }
    }

    /// Where a point is in an image of `size`. `None` behind the camera, and for panoramas.
    pub fn project(&self, point: DVec3, size: Vec2) -> Option<Vec2> {
        let lens = Some(Lens::new(self, size.as_uvec2().max(UVec2::ONE))).filter(|lens| lens.kind == LENS_PLANAR)?;
        let seen = lens.image_from_point() * (point - self.position.with_y(0.0)).as_vec3().extend(1.0);
        (seen.z > 0.1).then(|| pixel_from_clip(seen, size))
    }
}
