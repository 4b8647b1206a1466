// From pixels to rays. Twin of src/camera/lens.rs.

import package::rust::{LENS_CUBEMAP, LENS_EQUIRECT, LENS_FISHEYE, Lens, PI};

struct CameraRay {
    origin: vec3f,
    direction: vec3f,
    in_view: bool,
}

// The direction through a place, in -1..1, on a cubemap's face.
fn cube_direction(face: u32, at: vec2f) -> vec3f {
    let side = select(-1.0, 1.0, (face & 1u) == 0u);
    let level = select(vec3f(side * at.x, at.y, -side), vec3f(side, at.y, side * at.x), face < 2u);
    return select(level, vec3f(at.x, side, side * at.y), face / 2u == 1u);
}

// The width of a pixel, in metres, at a distance.
fn footprint_at(lens: Lens, distance: f32) -> f32 {
    return lens.footprint + lens.footprint_growth * distance;
}

// The greatest altitude at which any of its rays starts.
fn highest_origin(lens: Lens) -> f32 {
    return lens.origin.y + abs(lens.origin_right.y) + abs(lens.origin_up.y);
}

// The ray through a place in the image, given in pixels from its top left corner.
fn camera_ray(lens: Lens, pixel: vec2f) -> CameraRay {
    let size = vec2f(lens.width, lens.height);
    let at = (2.0 * pixel / size - 1.0) * vec2f(1.0, -1.0);
    var in_view = true;
    var direction = lens.forward + lens.right * at.x + lens.up * at.y;
    if lens.kind == LENS_EQUIRECT {
        let angles = at * vec2f(PI, 0.5 * PI);
        direction = (lens.forward * cos(angles.x) + lens.right * sin(angles.x)) * cos(angles.y) + vec3f(0.0, sin(angles.y), 0.0);
    } else if lens.kind == LENS_FISHEYE {
        let circle = at * size / min(size.x, size.y);
        let radius = length(circle);
        let angle = min(radius, 1.0) * 0.5 * PI;
        in_view = radius <= 1.0;
        direction = vec3f(-circle.x, 0.0, -circle.y) * sin(angle) / max(radius, 1e-9) + vec3f(0.0, cos(angle), 0.0);
    } else if lens.kind == LENS_CUBEMAP {
        let face = clamp(floor(pixel.x / lens.width * 6.0), 0.0, 5.0);
        direction = cube_direction(u32(face), vec2f((at.x + 1.0) * 6.0 - 2.0 * face - 1.0, at.y));
    }
    let origin = lens.origin + lens.origin_right * at.x + lens.origin_up * at.y;
    return CameraRay(vec3f(origin.x, max(origin.y, 0.0), origin.z), normalize(direction), in_view);
}
