//! The strips of sky that a turn brings into view. They have no history, so every pixel of them gets a ray at once.

use super::marches::March;
use super::ray_images::RayImages;
use super::recorder::Recorder;
use super::resources::Image;
use super::uniforms::{Frame, Rays};
use crate::camera::lens::pixel_from_clip;
use crate::frame::picture::Tile;
use crate::maths::layout::shader_bytes;
use glam::{UVec2, UVec3, Vec2, Vec2Swizzles};

/// The widest strip that is marched, over the image's width or height. It adds a quarter to a frame's rays at `high`.
const WIDEST_SHARE: f32 = 1.0 / 64.0;
/// A strip of fewer pixels than this holds no pixel's centre.
const THINNEST: f32 = 0.5;
/// A strip has these pixels more, since reconstruction drops the history of whole cells.
const CELL_MARGIN: f32 = 2.0;

/// The most pixels across a strip at the side, and across one at the top or bottom.
fn widest(size: UVec2) -> UVec2 {
    (size.as_vec2() * WIDEST_SHARE + CELL_MARGIN).as_uvec2().min(size)
}

/// The strip at one end of an axis that the last frame did not see, unless it is too thin to show or too wide to afford.
fn new_strip(frame: &Frame, axis: usize) -> Option<Tile> {
    let lens = &frame.rays.lens;
    let size = Vec2::new(lens.width, lens.height);
    // The pixels by which far sky at a corner of the image lay past that corner's edge.
    let overhang = |corner: Vec2| {
        let seen = frame.previous_from_now * lens.camera_ray(corner * size).direction.extend(0.0);
        let moved = pixel_from_clip(seen, size) - corner * size;
        if seen.w > 0.0 { (moved * (2.0 * corner - 1.0))[axis] } else { 0.0 }
    };
    // A turn about the other axis swings the corners opposite ways, and uncovers no whole strip.
    let [near, far] = [0.0, 1.0].map(|end| {
        [Vec2::new(end, 0.0), Vec2::new(end, 1.0)].map(|corner| overhang(if axis == 0 { corner } else { corner.yx() }))
    });
    let (is_far, ends) = [(false, near), (true, far)].into_iter().find(|(_, ends)| ends[0].min(ends[1]) > THINNEST)?;
    let (whole, width) = (size.as_uvec2(), (ends[0].max(ends[1]) + CELL_MARGIN).ceil() as u32);
    let mut strip = Tile { corner: UVec2::ZERO, size: whole };
    strip.size[axis] = Some(width).filter(|&width| width <= widest(whole)[axis])?;
    strip.corner[axis] = if is_far { whole[axis] - width } else { 0 };
    Some(strip)
}

/// The rays of a strip at the side, and of one at the top or bottom.
pub struct Edges([RayImages; 2]);

impl Edges {
    /// For an image of `size` pixels, whose other rays are `marched`.
    pub fn new(device: &wgpu::Device, size: UVec2, marched: &RayImages) -> Self {
        let sizes = [size.with_x(widest(size).x), size.with_y(widest(size).y)];
        Self(sizes.map(|size| RayImages::with_shade(device, size, marched.air_shade.clone())))
    }

    /// Marches this frame's strips, and writes them over the image.
    pub fn record(&self, queue: &wgpu::Queue, recorder: &mut Recorder, march: &March, frame: &Frame, image: &Image) {
        for (axis, images) in self.0.iter().enumerate() {
            let Some(Tile { corner, size }) = new_strip(frame, axis) else { continue };
            let rays = Rays { first: corner, count: size, offset: Vec2::splat(0.5), spacing: 1.0, ..frame.rays };
            queue.write_buffer(&images.rays, 0, &shader_bytes(&rays));
            march.guide(recorder, images, size);
            march.march(recorder, "new sky", images, size);
            images.light.copy(recorder.encoder, UVec3::ZERO, image, corner.extend(0), size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::camera::lens::Lens;
    use crate::scene::{Camera, Scene};

    #[test]
    fn a_turn_uncovers_a_strip_on_its_own_side_unless_it_is_too_quick() {
        let strips = |heading: f64, pitch: f64| {
            let lens = |heading, pitch| {
                Lens::new(&Camera { heading, pitch, fov: 45.0, ..Scene::default().camera }, UVec2::new(1920, 1080))
            };
            let rays = Rays { lens: lens(10.0 + heading, pitch), ..Rays::default() };
            let frame = Frame { previous_from_now: lens(10.0, 0.0).image_from_point(), rays, ..Frame::default() };
            [0, 1].map(|axis| new_strip(&frame, axis).map(|strip| (strip.corner.to_array(), strip.size.to_array())))
        };
        // A third of a degree is 11.7 pixels at the side of this view, and 8.9 at its top.
        assert_eq!(strips(1.0 / 3.0, 0.0), [Some(([1906, 0], [14, 1080])), None]);
        assert_eq!(strips(-1.0 / 3.0, 0.0), [Some(([0, 0], [14, 1080])), None]);
        assert_eq!(strips(0.0, 1.0 / 3.0), [None, Some(([0, 0], [1920, 11]))]);
        assert_eq!([strips(0.0, 0.0), strips(5.0, 0.0)], [[None; 2]; 2]);
    }
}
