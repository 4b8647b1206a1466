//! The probe, answered by the shaders.

use super::binding::{Slot, bind};
use super::context::{Gpu, read_back};
use super::pipelines::compute_pipeline;
use super::recorder::Recorder;
use super::resources::uniform;
use super::sky_tables::SkyTables;
use super::uniforms::{Answer, Question};
use crate::frame::probe::{Hit, Line, Passage, Probe};
use crate::frame::sky::Sky;
use crate::maths::functions::FAR;
use crate::maths::geometry::Ray;
use crate::maths::layout::shader_bytes;
use crate::{Error, Result};
use glam::{DVec3, UVec3, Vec3};

impl Gpu {
    /// [`Sky::probe`], worked out by the shaders.
    pub fn probe(&self, sky: &Sky, line: &Line) -> Result<Probe> {
        let (device, queue) = (&self.device, &self.queue);
        let (ray, length) = line.measured()?;
        let sky = sky.centred_on(ray.origin)?;
        let tables = SkyTables::new(device, queue, &sky);
        let question = uniform::<Question>(device, "question");
        let answer = uniform::<Answer>(device, "answer");
        let bound = bind(device, "probe", &[Slot::Uniform(&question), Slot::Storage(&answer)]);
        let pipeline = compute_pipeline(device, "probe", &[], &[&tables.bound, &bound]);
        let ask = |about: &Sky, asked: Question| -> Result<Answer> {
            queue.write_buffer(&tables.medium, 0, &shader_bytes(&about.medium.data));
            queue.write_buffer(&question, 0, &shader_bytes(&asked));
            let bytes: Vec<u8> = read_back(device, queue, answer.size(), |encoder, out| {
                Recorder { encoder, timer: None }.compute("probe", &pipeline, &[&tables.bound, &bound], UVec3::ONE);
                encoder.copy_buffer_to_buffer(&answer, 0, out, 0, None);
            })?;
            self.check().and(encase::StorageBuffer::new(bytes).create().map_err(Error::device))
        };
        let along = |ray: &Ray, length: f64| Question {
            origin: sky.relative(ray.origin),
            direction: ray.direction.as_vec3(),
            length: (length as f32).min(FAR),
            end: if let Line::Segment(segment) = line { sky.relative(segment.to) } else { Vec3::ZERO },
            ..Question::default()
        };
        let hits = sky.medium.layers.iter().copied().zip(&sky.scene().layers).map(|(cloud, layer)| {
            let mut asked = Question { cloud, vertex_count: layer.region.len() as u32, ..along(&ray, length) };
            for (vertex, point) in asked.vertices.iter_mut().zip(&layer.region) {
                *vertex = sky.relative(DVec3::new(point.x, cloud.base.into(), point.y)).extend(0.0);
            }
            let answer = ask(&sky.with_only(cloud), asked)?;
            let Answer { t, inside_region, noise, density, .. } = answer;
            let point = ray.at(t.into()).with_y(cloud.base.into());
            Ok((
                (t >= 0.0).then_some(Hit { t: t.into(), point, inside_region: inside_region != 0, noise, density }),
                Passage::new(&sky, &ray, answer.meeting, answer.meeting_density, answer.optical_depth),
            ))
        });
        let (layers, passages) = hits.collect::<Result<_>>()?;
        let to_sun = sky.sun_ray(ray.origin).map(|ray| ask(&sky, along(&ray, f64::INFINITY))).transpose()?;
        Ok(Probe {
            layers,
            passages,
            air_transmittance: sky.air_transmittance(&ray, length),
            transmittance: ask(&sky, along(&ray, length))?.transmittance,
            sun_transmittance: to_sun.map_or(0.0, |answer| answer.transmittance),
        })
    }
}
