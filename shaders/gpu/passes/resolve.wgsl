// Moves the image so far to where it is now, and corrects it by this frame's rays.
//
// An invocation does two rows of a cell. They move as one, so their cubic filters share texels.

import package::gpu::reconstruction::{
    cell_corner, cubic_weights, is_on_screen, near_share, own_gain, rounded_to_half, wide_gain,
};
import package::maths::functions::storable;
import package::rust::Frame;

@if(!STORAGE_FOR_UNIFORMS) @group(0) @binding(0) var<uniform> this_frame: Frame;
@if(STORAGE_FOR_UNIFORMS) @group(0) @binding(0) var<storage> this_frame: Frame;
@group(0) @binding(1) var ray_light: texture_2d<f32>;
@group(0) @binding(2) var cell_low: texture_2d<f32>;
@group(0) @binding(3) var cell_high: texture_2d<f32>;
@group(0) @binding(4) var cell_innovation: texture_2d<f32>;
@group(0) @binding(5) var cell_motion: texture_2d<f32>;
@group(0) @binding(6) var history: texture_2d<f32>;
@group(0) @binding(7) var history_out: texture_storage_2d<rgba16float, write>;

// The colours of four pixels in a row, as columns.
alias Row = mat4x4f;

// A texel of an image, or the nearest one within it.
fn texel_near(image: texture_2d<f32>, at: vec2i, last: vec2i) -> vec4f {
    return textureLoad(image, clamp(at, vec2i(0), last), 0);
}

// The texel at `first` and the next one across, and the same two from `second` further on.
fn two_pairs(image: texture_2d<f32>, first: vec2i, second: vec2i, last: vec2i) -> mat4x4f {
    return mat4x4f(
        texel_near(image, first, last),
        texel_near(image, first + vec2i(1, 0), last),
        texel_near(image, first + second, last),
        texel_near(image, first + second + vec2i(1, 0), last),
    );
}

// Adds a colour to one pixel of each of two rows. `column` is a constant at each call.
fn add_column(rows: ptr<function, array<Row, 2>>, column: u32, colour: vec4f, shares: vec2f) {
    rows[0][column] += colour * shares.x;
    rows[1][column] += colour * shares.y;
}

// Adds a row of texels, filtered across from the seven that start at `first`, to two rows with these shares. Each texel
// is loaded only when it is needed, which saves registers.
fn add_texels(rows: ptr<function, array<Row, 2>>, first: vec2i, last: vec2i, weights: vec4f, shares: vec2f) {
    var window = two_pairs(history, first, vec2i(2, 0), last);
    add_column(rows, 0u, window * weights, shares);
    window = Row(window[1], window[2], window[3], texel_near(history, first + vec2i(4, 0), last));
    add_column(rows, 1u, window * weights, shares);
    window = Row(window[1], window[2], window[3], texel_near(history, first + vec2i(5, 0), last));
    add_column(rows, 2u, window * weights, shares);
    window = Row(window[1], window[2], window[3], texel_near(history, first + vec2i(6, 0), last));
    add_column(rows, 3u, window * weights, shares);
}

// Two rows of the history, from the pixel `first` moved by `motion`.
fn moved_rows(first: vec2i, motion: vec2f, size: vec2i) -> array<Row, 2> {
    let start = first + vec2i(floor(motion)) - 1;
    let across = cubic_weights(fract(motion.x));
    // The weights of this row of texels and the later ones in the upper row, and of this one in the lower.
    var upper = cubic_weights(fract(motion.y));
    var lower = 0.0;
    var rows = array(Row(), Row());
    var down = 0;
    loop {
        add_texels(&rows, start + vec2i(0, down), size - 1, across, vec2f(upper.x, lower));
        lower = upper.x;
        upper = vec4f(upper.yzw, 0.0);
        down++;
        if down == 5 {
            break;
        }
    }
    return rows;
}

// The innovation at a cell's first corner. Where no history is `kept` the image is black, so that is the ray itself.
fn innovation_at(cell: vec2i, last: vec2i, kept: f32) -> vec4f {
    return texel_near(cell_innovation, cell, last) * kept + texel_near(ray_light, cell - 1, last - 1) * (1.0 - kept);
}

// What this frame's rays do to a cell.
struct Correction {
    // Its first pixel.
    corner: vec2f,
    // The innovations at its corners, and the shares of them that are interpolated and that stay near their rays.
    innovations: mat4x4f,
    wide: f32,
    near: f32,
    // The colours that it is held between.
    low: vec4f,
    high: vec4f,
}

// Corrects and stores the pixel at `within` in a cell.
fn store_pixel(frame: Frame, cell: Correction, within: vec2f, moved: vec4f) {
    let apart = vec4f(within, frame.rays.spacing - within);
    let linear = apart.zwxy / frame.rays.spacing;
    let near = near_share(frame, apart);
    let gains = cell.wide * linear.xzxz * linear.yyww + cell.near * near.xzxz * near.yyww;
    let light = clamp(moved + cell.innovations * gains, cell.low, cell.high);
    if is_on_screen(frame.rays.lens, cell.corner + within + 0.5) && within.x < frame.rays.spacing {
        textureStore(history_out, vec2u(cell.corner + within), storable(rounded_to_half(light)));
    }
}

// The same for a row of it.
fn store_row(frame: Frame, cell: Correction, down: f32, moved: Row) {
    store_pixel(frame, cell, vec2f(0.0, down), moved[0]);
    store_pixel(frame, cell, vec2f(1.0, down), moved[1]);
    store_pixel(frame, cell, vec2f(2.0, down), moved[2]);
    store_pixel(frame, cell, vec2f(3.0, down), moved[3]);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let frame = this_frame;
    let rays = frame.rays;
    let cell = vec2i(vec2u(id.x, 2u * id.y / u32(rays.spacing)));
    let down = f32(2u * id.y) - f32(cell.y) * rays.spacing;
    let last = vec2i(rays.count);
    let corner = cell_corner(rays, vec2u(cell));
    let motion = texel_near(cell_motion, cell, last);
    let moved = moved_rows(vec2i(corner + vec2f(0.0, down)), motion.xy, vec2i(vec2f(rays.lens.width, rays.lens.height)));

    let kept = f32(motion.z > 0.0);
    let innovations = mat4x4f(
        innovation_at(cell, last, kept),
        innovation_at(cell + vec2i(1, 0), last, kept),
        innovation_at(cell + vec2i(0, 1), last, kept),
        innovation_at(cell + vec2i(1, 1), last, kept),
    );
    let wide = select(1.0, wide_gain(frame, motion.z), motion.z > 0.0);
    let near = max(own_gain(frame) - wide, 0.0);
    let correction = Correction(corner, innovations, wide, near, texel_near(cell_low, cell, last), texel_near(cell_high, cell, last));
    store_row(frame, correction, down, moved[0] * kept);
    store_row(frame, correction, down + 1.0, moved[1] * kept);
}
