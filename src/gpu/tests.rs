//! The shaders on their own: that they translate for every backend, and their maths against the Rust twins.

use super::binding::{Slot, bind};
use super::context::{Gpu, read_back};
use super::pipelines::pipeline_from_source;
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::resources::buffer;
use super::shaders::{FILES, link, pass_source};
use super::workarounds::Workarounds;
use crate::frame::settings::Still;
use crate::maths::curved_ray::{CurvedRay, EARTH_RADIUS};
use crate::maths::functions::FAR;
use crate::maths::geometry::{Plane, Polygon, Ray, Segment};
use crate::maths::random::Random;
use crate::scene::Scene;
use glam::{UVec3, Vec3, Vec4, Vec4Swizzles};
use std::ops::ControlFlow;
use std::sync::LazyLock;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("the GPU tests need an adapter"));

/// Runs the body of a WGSL function of `a`, `b`, `c` and `d` on each case.
fn evaluate(body: &str, cases: &[[Vec4; 4]]) -> Vec<Vec4> {
    let source = format!(
        "import package::gpu::light_texels::packed;
        import package::maths::{{curved_ray::{{curved_ray, ray_crossings}}, functions::storable}};
        import package::maths::geometry::{{Plane, Polygon, Ray, Segment, segment_ray}};
        import package::maths::geometry::{{ray_hit_plane, ray_hit_polygon, segment_hit_plane, segment_hit_polygon}};
        @group(0) @binding(0) var<storage, read_write> cases: array<array<vec4f, 4>>;
        fn case_result(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {{ {body} }}
        @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {{
            cases[id.x][0] = case_result(cases[id.x][0], cases[id.x][1], cases[id.x][2], cases[id.x][3]);
        }}"
    );
    let data = buffer(
        &GPU.device,
        "cases",
        size_of_val(cases) as u64,
        wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
    );
    GPU.queue.write_buffer(&data, 0, bytemuck::cast_slice(cases));
    let bound = bind(&GPU.device, "cases", &[Slot::Storage(&data)]);
    let pipeline = pipeline_from_source(&GPU.device, "test", link("given", &source, &[]).to_string(), &[], &[&bound]);
    let results = read_back::<[Vec4; 4]>(&GPU.device, &GPU.queue, data.size(), |encoder, out| {
        Recorder { encoder, timer: None }.compute("test", &pipeline, &[&bound], UVec3::new(cases.len() as u32, 1, 1));
        encoder.copy_buffer_to_buffer(&data, 0, out, 0, None);
    });
    GPU.check().unwrap();
    results.unwrap().into_iter().map(|case| case[0]).collect()
}

/// Two points within `reach` of the origin, and two unit vectors.
fn random_cases(reach: f32) -> Vec<[Vec4; 4]> {
    let mut random = Random::new(1);
    let mut case = || {
        let [a, b, c, d] = [(); 4].map(|()| 2.0 * random.vector() - 1.0);
        [a * reach, b * reach, c.normalize(), d.normalize()].map(|vector| vector.extend(0.0))
    };
    (0..512).map(|_| case()).collect()
}

#[track_caller]
fn assert_same_hit(gpu: f32, cpu: Option<f64>) {
    assert!(cpu.map_or(gpu == -1.0, |t| (f64::from(gpu) - t).abs() < 1e-3 * (1.0 + t)), "{gpu} is not {cpu:?}");
}

#[test]
fn planes_are_hit_alike() {
    let cases = random_cases(10.0);
    let body = "let plane = Plane(b.xyz, d.xyz);
        return vec4f(ray_hit_plane(Ray(a.xyz, c.xyz), plane), segment_hit_plane(Segment(a.xyz, a.xyz + 9.0 * c.xyz), plane), 0.0, 0.0);";
    for (result, case) in evaluate(body, &cases).into_iter().zip(cases) {
        let [origin, point, direction, normal] = case.map(|vector| vector.xyz().as_dvec3());
        assert_same_hit(result.x, Ray { origin, direction }.hit_plane(&Plane { point, normal }));
        assert_same_hit(
            result.y,
            Segment { from: origin, to: origin + 9.0 * direction }.hit_plane(&Plane { point, normal }),
        );
    }
}

#[test]
fn concave_polygons_are_hit_alike() {
    let cases = random_cases(0.7);
    let body = "var dart: Polygon;
        dart.vertices[0] = 3.0 * c; dart.vertices[1] = 0.3 * (c + d);
        dart.vertices[2] = 3.0 * d; dart.vertices[3] = -c - d;
        dart.count = 4u;
        dart.plane = Plane(vec3f(0.0), normalize(cross(c.xyz, d.xyz)));
        let segment = Segment(a.xyz, b.xyz);
        return vec4f(ray_hit_polygon(segment_ray(segment), &dart), segment_hit_polygon(segment, &dart), 0.0, 0.0);";
    let results = evaluate(body, &cases);
    assert!((100..400).contains(&results.iter().filter(|result| result.x >= 0.0).count()));
    for (result, case) in results.into_iter().zip(cases) {
        let [from, to, c, d] = case.map(|vector| vector.xyz().as_dvec3());
        let dart = Polygon::new(vec![3.0 * c, 0.3 * (c + d), 3.0 * d, -c - d]).unwrap();
        assert_same_hit(result.x, Segment { from, to }.ray().hit_polygon(&dart));
        assert_same_hit(result.y, Segment { from, to }.hit_polygon(&dart));
    }
}

#[test]
fn curved_rays_cross_altitudes_where_a_sphere_says() {
    let cases = random_cases(20_000.0);
    let body = "return vec4f(ray_crossings(curved_ray(abs(a.xyz), c.xyz, true), abs(b.y)), 0.0, 0.0);";
    for (result, [a, b, c, _]) in evaluate(body, &cases).into_iter().zip(cases) {
        let twin = CurvedRay::new(a.xyz().abs(), c.xyz(), true).crossings(b.y.abs());
        assert!(twin.x == twin.y || (result.xy() / twin - 1.0).abs().max_element() < 1e-3);
        for t in [twin.x, twin.y].into_iter().filter(|t| twin.x < twin.y && t.abs() < 1e6) {
            let from_centre =
                glam::DVec3::Y * (f64::from(EARTH_RADIUS) + f64::from(a.y.abs())) + c.xyz().as_dvec3() * f64::from(t);
            assert!((from_centre.length() - f64::from(EARTH_RADIUS) - f64::from(b.y.abs())).abs() < 0.1);
        }
    }
    assert_eq!(CurvedRay::new(Vec3::Y, Vec3::X, false).span(0.0, 2.0, false, FAR).to_array(), [0.0, FAR]);
}

/// Each pass's name and WGSL, with no workarounds and with those that change a shader.
fn all_passes() -> impl Iterator<Item = (&'static str, String)> {
    let mut all = Workarounds::default();
    (all.staged_volumes, all.storage_for_uniforms, all.hoisted_uniforms) = (true, true, true);
    let names =
        FILES.get_dir("gpu/passes").unwrap().files().map(|file| file.path().file_stem().unwrap().to_str().unwrap());
    names.flat_map(move |name| [Workarounds::default(), all].map(|workarounds| (name, pass_source(name, workarounds))))
}

#[test]
fn every_shader_validates_and_translates_for_metal_and_direct3d() {
    for (name, source) in all_passes() {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)));
        let info = naga::valid::Validator::new(
            naga::valid::ValidationFlags::all(),
            naga::valid::Capabilities::default() | naga::valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32,
        )
        .validate(&module)
        .unwrap();
        let switches = module.overrides.iter().filter_map(|(_, switch)| Some((switch.name.clone()?, 1.0))).collect();
        let (module, info) =
            naga::back::pipeline_constants::process_overrides(&module, &info, None, &switches).unwrap();
        let metal = naga::back::msl::Options { lang_version: (2, 1), ..Default::default() };
        assert!(!naga::back::msl::write_string(&module, &info, &metal, &Default::default()).unwrap().0.is_empty());
        let (mut hlsl, options, pipeline) = (String::new(), Default::default(), Default::default());
        naga::back::hlsl::Writer::new(&mut hlsl, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(!hlsl.is_empty());
    }
}

/// Mesa holds a half float that overflows at the largest one, so no picture drawn on it could show a missing clamp.
#[test]
fn every_store_to_a_half_float_texture_is_held_in_range() {
    let cases = [[Vec4::new(1e9, -1e9, 2.0, f32::INFINITY); 4]; 8];
    assert_eq!(evaluate("return storable(a);", &cases)[0], Vec4::new(6e4, -6e4, 2.0, 6e4));
    let unpacked = "return vec4f(unpack2x16float(packed(a, b).x), unpack2x16float(packed(a, b).w));";
    assert_eq!(evaluate(unpacked, &cases)[0], Vec4::new(6e4, -6e4, 2.0, 6e4));
    for (name, source) in all_passes() {
        for store in source.split("textureStore(").skip(1).filter_map(|rest| rest.split(';').next()) {
            let texture = store.split(',').next().unwrap();
            let is_full_float = source.contains(&format!("{texture}: texture_storage_2d<rgba32float"));
            let is_packed = source.contains(&format!("{texture}: PackedOut"));
            assert!(is_full_float || is_packed || store.contains(", storable("), "{name}: {store}");
        }
    }
}

#[test]
fn tiles_leave_no_seams_at_awkward_widths() {
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, &Scene::preset("fair").unwrap()).unwrap();
    for width in [1, 63, 65, 1001] {
        let mut draw = |tile| {
            renderer.still_in_tiles(&Still::new(width, 19), tile, &mut |_| ControlFlow::Continue(())).unwrap().pixels
        };
        assert!(draw(2048) == draw(16), "{width}");
    }
    GPU.check().unwrap();
}
