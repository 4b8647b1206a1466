//! A host's depth buffer, cameras and lighting.

use crate::support::*;
use cloudmarch::geometry::direction;
use cloudmarch::glam::dcamera::rh::{proj::directx, view};
use cloudmarch::glam::{DMat4, DVec2, DVec3, UVec2, Vec3};
use cloudmarch::{
    HostCamera, HostLighting, Output, Quality, Renderer, Scene, Sky, Still, Viewport, ViewportSettings, wgpu,
};
use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};

const SIDE: u32 = 48;

/// Runs a fragment shader named `paint` over a target, after clearing any depth buffer to `far`.
fn paint(
    source: &str,
    colour: &wgpu::TextureView,
    depth: Option<(&wgpu::TextureView, f32)>,
    lighting: Option<&HostLighting>,
) {
    let source = format!(
        "{source} @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{ return vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 4.0 - 1.0, 0.0, 1.0); }}"
    );
    let module = &GPU.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let layouts: Vec<_> = lighting.iter().map(|lighting| Some(lighting.layout())).collect();
    let pipeline = GPU.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&GPU.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &layouts,
            ..Default::default()
        })),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(Rgba8Unorm.into())],
        }),
        depth_stencil: depth.map(|_| wgpu::DepthStencilState {
            format: Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let cleared = |(view, far)| wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(far), ..Default::default() }),
        stencil_ops: None,
    };
    let record = |encoder: &mut wgpu::CommandEncoder| {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: colour,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: depth.map(cleared),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        lighting.iter().for_each(|lighting| pass.set_bind_group(0, lighting.bind_group(), &[]));
        pass.draw(0..3, 0..1);
        Ok(())
    };
    GPU.run(record).unwrap();
}

fn pixels(target: &wgpu::TextureView) -> Vec<Vec3> {
    GPU.read_texture(target.texture())
        .unwrap()
        .pixels()
        .map(|pixel| Vec3::from_array([0, 1, 2].map(|channel| f32::from(pixel[channel]) / 255.0)))
        .collect()
}

struct Host {
    camera: HostCamera,
    viewport: Viewport,
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Host {
    fn new(renderer: &Renderer, clip_from_view: DMat4) -> Self {
        let [colour, depth] = [Rgba8Unorm, Depth32Float].map(|format| GPU.target(UVec2::splat(SIDE), format));
        let settings =
            ViewportSettings { depth: Some(depth.clone()), ..ViewportSettings::new(SIDE, SIDE, Quality::Ultra) };
        let own = &renderer.sky().scene().camera;
        let camera = HostCamera {
            view_from_world: view::look_to_mat4(own.position, direction(own.heading, own.pitch), DVec3::Y),
            clip_from_view,
        };
        Self { camera, viewport: renderer.viewport(settings, Rgba8Unorm, Output::Linear).unwrap(), colour, depth }
    }

    /// A frame with a wall of one grey across some columns, `metres` ahead.
    fn frame(&mut self, renderer: &mut Renderer, columns: std::ops::Range<u32>, metres: f64, grey: f32) -> Vec<Vec3> {
        let depth_at = |metres: f64| self.camera.clip_from_view.project_point3(DVec3::NEG_Z * metres).z;
        let wall = format!(
            "struct Wall {{ @location(0) colour: vec4f, @builtin(frag_depth) depth: f32 }}
            @fragment fn paint(@builtin(position) at: vec4f) -> Wall {{
                if at.x < {}.0 || at.x > {}.0 {{ discard; }}
                return Wall(vec4f({grey:?}), {:?});
            }}",
            columns.start,
            columns.end,
            depth_at(metres)
        );
        paint(&wall, &self.colour, Some((&self.depth, f32::from(depth_at(2.0 * metres) > depth_at(metres)))), None);
        GPU.run(|encoder| renderer.draw(encoder, &mut self.viewport, &self.colour, Some(&self.camera))).unwrap();
        pixels(&self.colour)
    }

    fn converge(&mut self, renderer: &mut Renderer) -> Vec<Vec3> {
        let finished = (0..200).find_map(|_| {
            let picture = self.frame(renderer, 0..0, 100.0, 0.0);
            self.viewport.is_finished(renderer).then_some(picture)
        });
        finished.expect("a view at rest finishes")
    }
}

/// A renderer whose light is finished, at an exposure that fits eight bits.
fn lit(scene: &Scene) -> Renderer {
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, scene).unwrap();
    renderer.still(&Still::new(1, 1), &mut go_on).unwrap();
    renderer.set_exposure(Some(0.4 * renderer.sky().exposure()));
    renderer
}

fn mean_error(a: impl IntoIterator<Item = f32>, b: impl IntoIterator<Item = f32>) -> f32 {
    a.into_iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() / (SIDE * SIDE) as f32
}

/// The point at a depth in view space, under each pixel.
fn wall_points(camera: &HostCamera, metres: f64) -> impl Iterator<Item = DVec3> {
    let (depth, world_from_clip) = (
        camera.clip_from_view.project_point3(DVec3::NEG_Z * metres).z,
        (camera.clip_from_view * camera.view_from_world).inverse(),
    );
    let place = |index: u32| {
        ((DVec2::new((index % SIDE).into(), (index / SIDE).into()) + 0.5) * 2.0 / f64::from(SIDE) - 1.0)
            * DVec2::new(1.0, -1.0)
    };
    (0..SIDE * SIDE).map(move |index| world_from_clip.project_point3(place(index).extend(depth)))
}

#[test]
fn walls_before_inside_and_behind_cloud_are_veiled_as_the_cpu_says_in_every_projection() {
    let scene = scene(
        "world.atmosphere=false camera.pitch=60 layer.0.kind=cumulus layer.0.coverage=0.7 layer.0.density=0.05 layer.0.anisotropy=0 seed=3",
    );
    let (mut renderer, sky) = (lit(&scene), Sky::new(&scene).unwrap());
    for (name, projection) in [
        ("standard", directx::perspective(0.6, 1.0, 50.0, 50_000.0)),
        ("reversed", directx::perspective(0.6, 1.0, 50_000.0, 1.0)),
        ("infinite", directx::perspective_infinite_reverse(0.6, 1.0, 0.1)),
        ("off-centre", directx::frustum(-5.0, 25.0, -20.0, 10.0, 50.0, 50_000.0)),
        ("orthographic", directx::orthographic(-700.0, 700.0, 0.0, 1400.0, 1.0, 20_000.0)),
    ] {
        let mut host = Host::new(&renderer, projection);
        host.converge(&mut renderer);
        for metres in [300.0, 1600.0, 9000.0] {
            let [white, black] = [0.5, 0.0].map(|grey| host.frame(&mut renderer, 0..SIDE, metres, grey));
            let rays = wall_points(&host.camera, 60.0).zip(wall_points(&host.camera, metres));
            let expected: Vec<f32> = rays.map(|(from, to)| sky.transmittance(from, to)).collect();
            let error =
                mean_error(white.iter().zip(black).map(|(white, black)| 2.0 * (white.y - black.y)), expected.clone());
            assert!(
                error < 0.05 && (metres < 9000.0 || expected.iter().any(|&passed| passed < 0.5)),
                "{name} at {metres}: {error}"
            );
        }
    }
}

#[test]
fn a_wall_at_the_visibility_has_lost_its_contrast() {
    let mut renderer = lit(&scene("camera.pitch=2 world.visibility=300"));
    let mut host = Host::new(&renderer, directx::perspective_infinite_reverse(0.03, 1.0, 0.1));
    host.converge(&mut renderer);
    let [near, far] = [70.0, 300.0].map(|metres| {
        let [white, black] = [0.5, 0.0].map(|grey| host.frame(&mut renderer, 0..SIDE, metres, grey)[SIDE as usize].y);
        2.0 * (white - black)
    });
    assert!((0.4..0.6).contains(&near) && (0.02..0.09).contains(&far), "{near} {far}");
}

#[test]
fn the_sky_is_the_references_and_a_mast_leaves_no_halo_or_trail() {
    let scene = with(&Scene::preset("fair").unwrap(), "camera.fov=8 camera.pitch=14 world.ground_albedo=0");
    let mut renderer = lit(&scene);
    let mut host = Host::new(&renderer, directx::perspective_infinite_reverse(8_f64.to_radians(), 1.0, 0.1));
    let open = host.converge(&mut renderer);
    let reference = on_cpu(&scene, Still::new(SIDE, SIDE));
    let exposed: Vec<f32> = reference.pixels.iter().map(|pixel| pixel.y * renderer.exposure()).collect();
    assert!(mean_error(open.iter().map(|pixel| pixel.y), exposed.clone()) < 0.01);
    assert!(mean_error(host.frame(&mut renderer, 0..SIDE, 200_000.0, 0.0).iter().map(|pixel| pixel.y), exposed) < 0.02);
    for column in [10, 11, 30] {
        for ((pixel, open), index) in
            host.frame(&mut renderer, column..column + 1, 20.0, 0.0).iter().zip(&open).zip(0..)
        {
            assert!(if index % SIDE == column { pixel.max_element() < 0.005 } else { pixel == open });
        }
    }

    let shift = DVec3::new(5e6, 100.0, -3e6);
    renderer.set_host_origin(shift);
    host.camera.view_from_world *= DMat4::from_translation(shift);
    assert!(
        mean_error(
            host.frame(&mut renderer, 0..0, 20.0, 0.0).iter().map(|pixel| pixel.y),
            open.iter().map(|pixel| pixel.y)
        ) < 0.005
    );
    host.camera.clip_from_view = DMat4::ZERO;
    assert!(
        GPU.run(|encoder| renderer.draw(encoder, &mut host.viewport, &host.colour, Some(&host.camera)))
            .unwrap_err()
            .is_bad_input()
    );
}

#[test]
fn two_views_in_one_frame_keep_their_own_cameras() {
    let mut renderer = lit(&Scene::preset("fair").unwrap());
    let mut hosts = [0.3, 1.5].map(|fov| Host::new(&renderer, directx::perspective_infinite_reverse(fov, 1.0, 0.1)));
    let alone = hosts.each_mut().map(|host| host.converge(&mut renderer));
    GPU.run(|encoder| {
        hosts
            .iter_mut()
            .try_for_each(|host| renderer.draw(encoder, &mut host.viewport, &host.colour, Some(&host.camera)))
    })
    .unwrap();
    assert!(alone[0] != alone[1] && hosts.each_ref().map(|host| pixels(&host.colour)) == alone);
}

#[test]
fn a_hosts_shaders_get_the_probes_shadows_and_the_skys_light() {
    let scene = scene("layer.0.kind=cumulus layer.0.anisotropy=0.7 seed=3");
    let (mut renderer, target) = (lit(&scene), GPU.target(UVec2::splat(SIDE), Rgba8Unorm));
    let mut lighting = renderer.host_lighting();
    let update = |encoder: &mut wgpu::CommandEncoder| {
        renderer.light_host(encoder, &mut lighting);
        Ok(())
    };
    GPU.run(update).unwrap();
    let shade = |colour: &str| {
        let own = format!(
            "const PI = 3.0; fn shadow() {{}} @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {{ let point = vec3f(at.x - 24.0, 1.0, at.y - 24.0) * 60.0; return vec4f({colour}, 1.0); }}"
        );
        paint(&(HostLighting::wgsl(0) + &own), &target, None, Some(&lighting));
        pixels(&target)
    };
    let place = |index: u32| DVec3::new(f64::from(index % SIDE) - 23.5, 1.0, f64::from(index / SIDE) - 23.5) * 60.0;
    // A host's shadow is delta-scaled, so its optical depth is 1 - g² of the probe's.
    let scaled = |index| renderer.sky().sun_transmittance(place(index)).powf(1.0 - 0.7 * 0.7);
    let probed: Vec<f32> = (0..SIDE * SIDE).map(scaled).collect();
    assert!((0.2..0.9).contains(&(probed.iter().sum::<f32>() / probed.len() as f32)));
    let error = mean_error(shade("vec3f(cloudmarch_shadow(point))").iter().map(|pixel| pixel.y), probed);
    assert!(error < 0.1, "{error}");
    assert_near(
        shade("0.25 * cloudmarch_sun_light()")[0].y,
        0.25 * renderer.sky().lamp().illuminance * renderer.exposure(),
        0.03,
    );

    let east = on_gpu(&with(&scene, "camera.heading=90 camera.pitch=-30 camera.fov=1"), Still::new(2, 2));
    assert_near(
        shade("8.0 * cloudmarch_environment(vec3f(0.87, -0.5, 0.0))")[0].y / 8.0,
        mean(&east) * renderer.exposure(),
        0.1,
    );
    let (up, down) = (
        shade("cloudmarch_ambient_light(point, vec3f(0.0, 1.0, 0.0))")[0],
        shade("cloudmarch_ambient_light(point, vec3f(0.0, -1.0, 0.0))")[0],
    );
    assert!(up.z > up.x && up.y > down.y && down.y > 0.0, "{up} {down}");
}
