//! A program with a world of its own, in cloudmarch's sky: hills, a mast, and an aircraft that flies through cloud.
//!
//! With a file name it draws a few frames to that PNG and needs no display.

use cloudmarch::glam::dcamera::rh::{proj::directx, view};
use cloudmarch::glam::{DVec3, UVec2};
use cloudmarch::{Gpu, HostCamera, HostLighting, Output, Quality, Renderer, Scene, Viewport, ViewportSettings, wgpu};
use std::sync::Arc;
use std::time::Instant;
use wgpu::TextureFormat::{Depth32Float, Rgba8UnormSrgb, Rgba16Float};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The hills' 160 x 160 squares, then four boxes: the mast and the aircraft's parts.
const VERTICES: u32 = 160 * 160 * 6 + 4 * 36;

struct World {
    gpu: Gpu,
    uniforms: wgpu::Buffer,
    pipelines: [wgpu::RenderPipeline; 2],
    /// The scene's light before tone mapping, and its depth.
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
    scene: Scene,
    sky: Renderer,
    viewport: Viewport,
    lighting: HostLighting,
}

fn pipeline(
    gpu: &Gpu,
    layouts: Option<&[Option<&wgpu::BindGroupLayout>]>,
    stages: [&str; 2],
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let source = HostLighting::wgsl(1) + include_str!("flight.wgsl");
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let layout = layouts.map(|bind_group_layouts| {
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
    });
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: layout.as_ref(),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(stages[0]),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(stages[1]),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        depth_stencil: layouts.map(|_| wgpu::DepthStencilState {
            format: Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl World {
    fn new(gpu: Gpu, size: UVec2, format: wgpu::TextureFormat) -> Outcome<Self> {
        let (colour, depth) = (gpu.target(size, Rgba16Float), gpu.target(size, Depth32Float));
        let scene = Scene::preset("fair")?;
        let sky = Renderer::new(&gpu.device, &gpu.queue, &scene)?;
        let settings =
            ViewportSettings { depth: Some(depth.clone()), ..ViewportSettings::new(size.x, size.y, Quality::High) };
        let (viewport, lighting) = (sky.viewport(settings, Rgba16Float, Output::Linear)?, sky.host_lighting());

        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 80,
            usage,
            mapped_at_creation: false,
        });
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None }];
        let own = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let pipelines = [
            pipeline(&gpu, Some(&[Some(&own), Some(lighting.layout())]), ["place", "shade"], Rgba16Float),
            pipeline(&gpu, None, ["cover", "develop"], format),
        ];
        Ok(Self { gpu, uniforms, pipelines, colour, depth, scene, sky, viewport, lighting })
    }

    /// Draws the geometry, or with no depth buffer tone-maps the finished colour.
    fn own_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        depth: Option<&wgpu::TextureView>,
    ) {
        let (pipeline, binding, resource, vertices) = match depth {
            Some(_) => (&self.pipelines[0], 0, self.uniforms.as_entire_binding(), VERTICES),
            None => (&self.pipelines[1], 1, wgpu::BindingResource::TextureView(&self.colour), 3),
        };
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &[wgpu::BindGroupEntry { binding, resource }]);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
        pass.set_bind_group(1, depth.map(|_| self.lighting.bind_group()), &[]);
        pass.draw(0..vertices, 0..1);
    }

    fn frame(&mut self, seconds: f64, target: &wgpu::TextureView) -> Outcome {
        let orbit =
            |angle: f64| DVec3::new(4500.0 * angle.sin(), 1250.0 + 250.0 * (3.0 * angle).sin(), 4500.0 * angle.cos());
        let angle = seconds / 60.0 - 0.3;
        let (aircraft, eye) = (orbit(angle), orbit(angle - 0.014) * DVec3::new(1.01, 1.008, 1.01));
        let aspect = f64::from(target.texture().width()) / f64::from(target.texture().height());
        let camera = HostCamera {
            view_from_world: view::look_at_mat4(eye, aircraft.lerp(DVec3::Y * 1000.0, 0.012), DVec3::Y),
            clip_from_view: directx::perspective_infinite_reverse(0.9, aspect, 1.0),
        };
        let clip_from_world = (camera.clip_from_view * camera.view_from_world).as_mat4().to_cols_array();
        let uniforms = [&clip_from_world[..], &aircraft.extend(angle).as_vec4().to_array()].concat();
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::cast_slice(&uniforms));

        (self.scene.time, self.scene.camera.position) = (seconds, eye);
        self.sky.set_scene(&self.scene)?;
        // It is not waited for: the next frame is recorded while the GPU draws this one.
        Ok(self.gpu.clone().submit(|encoder| {
            self.sky.prepare(encoder);
            self.sky.light_host(encoder, &mut self.lighting);
            self.own_pass(encoder, &self.colour, Some(&self.depth));
            self.sky.draw(encoder, &mut self.viewport, &self.colour, Some(&camera))?;
            self.own_pass(encoder, target, None);
            Ok(())
        })?)
    }
}

struct App(Option<(Arc<Window>, wgpu::Surface<'static>, World, Instant)>);

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let open = || -> Outcome<_> {
            let attributes = Window::default_attributes().with_title("flight").with_resizable(false);
            let window = Arc::new(events.create_window(attributes)?);
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
                window.clone(),
            )));
            let (surface, size) = (instance.create_surface(window.clone())?, window.inner_size());
            let gpu = Gpu::for_surface(&instance, Some(&surface))?;
            let configuration =
                surface.get_default_config(&gpu.adapter, size.width, size.height).ok_or("no surface format")?;
            surface.configure(&gpu.device, &configuration);
            Ok((
                window,
                surface,
                World::new(gpu, UVec2::new(size.width, size.height), configuration.format)?,
                Instant::now(),
            ))
        };
        self.0 = Some(open().expect("cannot open the window"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => events.exit(),
            (WindowEvent::RedrawRequested, Some((window, surface, world, started))) => {
                if let wgpu::CurrentSurfaceTexture::Success(texture)
                | wgpu::CurrentSurfaceTexture::Suboptimal(texture) = surface.get_current_texture()
                {
                    world
                        .frame(started.elapsed().as_secs_f64(), &texture.texture.create_view(&Default::default()))
                        .expect("cannot draw");
                    world.gpu.queue.present(texture);
                }
                window.request_redraw();
            }
            _ => {}
        }
    }
}

fn main() -> Outcome {
    let Some(file) = std::env::args().nth(1) else { return Ok(EventLoop::new()?.run_app(&mut App(None))?) };
    let size = UVec2::new(1280, 720);
    let mut world = World::new(Gpu::new()?, size, Rgba8UnormSrgb)?;
    let target = world.gpu.target(size, Rgba8UnormSrgb);
    (0..48).try_for_each(|frame| world.frame(f64::from(frame) / 60.0, &target))?;
    Ok(world.gpu.read_texture(target.texture())?.save(file)?)
}
