//! A host's camera, as a lens.

use crate::camera::lens::Lens;
use crate::{Error, Result};
use glam::{DMat4, DVec2, DVec3, DVec4, Mat4, UVec2};

/// A host's camera. View space is right-handed and looks along -Z, and depth runs from 0 to 1 either way round.
/// Infinite, off-centre and orthographic projections all work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostCamera {
    /// From the host's world, whose origin is set by [`Renderer::set_host_origin`](crate::Renderer::set_host_origin).
    pub view_from_world: DMat4,
    /// The projection.
    pub clip_from_view: DMat4,
}

/// A lens, and how to read a depth buffer that was drawn through it.
#[derive(Clone, Copy)]
pub struct Eye {
    pub lens: Lens,
    /// From clip space to a point's offset from where its ray starts.
    pub offset_from_clip: Mat4,
    /// The depth of a pixel with no geometry.
    pub far_depth: f32,
}

impl HostCamera {
    /// `shift` is the host's origin as the renderers address it.
    pub(super) fn eye(&self, shift: DVec3, size: UVec2) -> Result<Eye> {
        let (world_from_view, view_from_clip) = (self.view_from_world.inverse(), self.clip_from_view.inverse());
        let unproject = |at: DVec2, depth: f64| view_from_clip.project_point3(at.extend(depth));
        let reversed = unproject(DVec2::ZERO, 0.25).z < unproject(DVec2::ZERO, 0.75).z;
        let near = [DVec2::ZERO, DVec2::X, DVec2::Y].map(|at| unproject(at, f64::from(reversed)));
        let turned = |vector: DVec3| world_from_view.transform_vector3(vector).as_vec3();
        let placed = |point: DVec3| (world_from_view.transform_point3(point) + shift).as_vec3();
        let mut lens = Lens { width: size.x as f32, height: size.y as f32, ..Lens::default() };
        let mut offset_from_view = DMat4::IDENTITY;
        if self.clip_from_view.z_axis.w == 0.0 {
            (lens.origin, lens.forward) = (placed(near[0]), turned(DVec3::NEG_Z));
            (lens.origin_right, lens.origin_up) = (turned(near[1] - near[0]), turned(near[2] - near[0]));
            offset_from_view =
                DMat4::from_cols(DVec4::ZERO, DVec4::ZERO, DVec4::Z, DVec4::new(0.0, 0.0, -near[0].z, 1.0));
        } else {
            let [centre, right, up] = near.map(|point| point / -point.z);
            (lens.origin, lens.forward, lens.right, lens.up) =
                (placed(DVec3::ZERO), turned(centre), turned(right - centre), turned(up - centre));
        }
        let eye = Eye {
            lens: lens.measured(),
            offset_from_clip: (offset_from_view * view_from_clip).as_mat4(),
            far_depth: f32::from(!reversed),
        };
        let sound = eye.lens.image_from_point().is_finite() && eye.offset_from_clip.is_finite();
        sound
            .then_some(eye)
            .ok_or_else(|| Error::Input("the host's camera matrices are not finite and invertible".into()))
    }
}
