//! A scene made ready to draw or to question.

use crate::Result;
use crate::atmosphere::air::Air;
use crate::atmosphere::discs::Discs;
use crate::lighting::environment::Environment;
use crate::lighting::exposure::{automatic_exposure, manual_exposure, metered_lux, night_vision};
use crate::lighting::lights::Lighting;
use crate::maths::functions::LUMA;
use crate::medium::assets::Assets;
use crate::medium::whole::Medium;
use crate::scene::{Scene, World};
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// A checked scene at one moment, with its files loaded and its tables built. Every renderer draws one.
///
/// Clones are cheap, and [`Sky::update`] rebuilds only what a change touches.
#[derive(Clone)]
pub struct Sky {
    scene: Scene,
    assets: Assets,
    pub(crate) medium: Medium,
    pub(crate) air: Arc<Air>,
    pub(crate) lighting: Lighting,
    pub(crate) discs: Discs,
    /// The renderers hold luminance times this.
    pub(crate) unit: f32,
    pub(crate) night: f32,
}

/// A light for a host's own geometry, or for a lamp that matches an exported sky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// The unit vector toward it.
    pub direction: Vec3,
    /// Linear Rec.709, with a luminance of 1.
    pub color: Vec3,
    /// Lux on a surface that faces it, after the air and before any cloud.
    pub illuminance: f32,
}

impl Sky {
    /// Checks a scene and prepares it.
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::with_assets(scene, Assets::default())
    }

    /// The same with grids and maps from memory, which it keeps through every [`update`](Self::update).
    pub fn with_assets(scene: &Scene, assets: Assets) -> Result<Self> {
        Self::prepare(scene, assets, &Medium::default(), None)
    }

    /// Moves on to another scene. After an error the sky is as it was.
    pub fn update(&mut self, scene: &Scene) -> Result<()> {
        *self = Self::prepare(scene, self.assets.clone(), &self.medium, Some(&self.air))?;
        Ok(())
    }

    fn prepare(scene: &Scene, assets: Assets, medium: &Medium, air: Option<&Arc<Air>>) -> Result<Self> {
        let scene = scene.resolved()?;
        let medium = medium.updated(&scene, &assets)?;
        let world = World { haze: scene.ground_air().haze, ..scene.world.clone() };
        let air = air.filter(|air| air.suits(&world)).cloned().unwrap_or_else(|| Arc::new(Air::new(&world)));
        let lighting = Lighting::new(&scene, &medium, &air);
        let lux = metered_lux(&scene, &medium, &lighting, &air);
        let unit = automatic_exposure(lux);
        let (discs, night) = (Discs::new(&scene, &air, unit), night_vision(lux));
        Ok(Self { scene, assets, medium, air, lighting: lighting.exposed(unit), discs, unit, night })
    }

    /// The scene, [resolved](Scene::resolved).
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// What the camera multiplies cd/m² by, so that 1 is about white.
    pub fn exposure(&self) -> f32 {
        let camera = &self.scene.camera;
        camera.ev100.map_or(self.unit, manual_exposure) * camera.exposure.exp2() as f32
    }

    /// The sun as the camera's place gets it, or the moon once night has fallen.
    pub fn lamp(&self) -> Lamp {
        let (key, altitude) = (&self.lighting.lights[0], self.scene.camera.position.y as f32);
        let light = key.illuminance * key.on_clouds * self.air.sunlight(altitude, key.direction.y) / self.unit;
        let illuminance = light.dot(LUMA);
        let color = if illuminance > 0.0 { light / illuminance } else { Vec3::ONE };
        Lamp { direction: self.lighting.key_direction(), color, illuminance }
    }

    pub(crate) fn environment(&self) -> Environment<'_> {
        Environment { scene: &self.scene, medium: &self.medium, air: &self.air, lighting: &self.lighting }
    }

    /// A point of the world as the renderers address it.
    pub(crate) fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.scene.camera.position.with_y(0.0)).as_vec3()
    }
}
