//! The scene and its tables.

use super::field::choice;
use super::keyframe::Keyframe;
use super::layer::Layer;
use super::moment::Moment;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// The climb over which haze thins by a factor of e.
pub(crate) const HAZE_SCALE_HEIGHT: f64 = 1400.0;

/// A whole sky and the camera that sees it. [`keys`](super::keys) has each field's unit and range.
///
/// The default is a clear sky; [`Scene::preset`] gives cloudy ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// Picks the clouds.
    pub seed: u32,
    /// Seconds of drift and growth.
    pub time: f64,
    /// Where the picture is taken from.
    pub camera: Camera,
    /// The sun.
    pub sun: Sun,
    /// A moon placed by hand. A sun placed by date brings its own.
    pub moon: Option<Moon>,
    /// The air and the ground.
    pub world: World,
    /// The wind, which carries every layer.
    pub wind: Wind,
    /// The clouds, in any order.
    pub layers: Vec<Layer>,
    /// Values that change with time.
    pub keyframes: Vec<Keyframe>,
}

choice! {
    /// How directions map to pixels.
    Projection {
        /// A pinhole camera.
        Perspective = "perspective",
        /// Parallel rays.
        Orthographic = "orthographic",
        /// The whole sphere, with the heading in the centre.
        Equirect = "equirect",
        /// Six faces in KTX2's order.
        Cubemap = "cubemap",
        /// The upper hemisphere, north up and east left.
        Fisheye = "fisheye",
    }
}

impl Projection {
    /// A size of picture that suits it.
    pub fn usual_size(self) -> glam::UVec2 {
        match self {
            Self::Perspective | Self::Orthographic => (1920, 1080),
            Self::Equirect => (4096, 2048),
            Self::Cubemap => (1024, 1024),
            Self::Fisheye => (2048, 2048),
        }
        .into()
    }
}

/// The point of view, and its exposure.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// East, up and south.
    pub position: DVec3,
    /// Clockwise from north.
    pub heading: f64,
    /// Above the horizon.
    pub pitch: f64,
    /// The vertical field of view.
    pub fov: f64,
    /// How directions map to pixels.
    pub projection: Projection,
    /// The height of an orthographic view.
    pub extent: f64,
    /// Compensation, in stops.
    pub exposure: f64,
    /// A manual exposure value at ISO 100, in place of the automatic one.
    pub ev100: Option<f64>,
}

/// The sun, placed by angles or by date and position.
#[derive(Clone, Debug, PartialEq)]
pub struct Sun {
    /// Clockwise from north.
    pub azimuth: f64,
    /// As seen, so with refraction.
    pub elevation: f64,
    /// The date and time at scene time 0. With it, the position replaces the angles.
    pub at: Option<Moment>,
    /// North positive.
    pub latitude: Option<f64>,
    /// East positive.
    pub longitude: Option<f64>,
    /// Lux above the atmosphere.
    pub illuminance: f64,
    /// Whether the disc is drawn.
    pub disc: bool,
}

/// The moon.
#[derive(Clone, Debug, PartialEq)]
pub struct Moon {
    /// Clockwise from north.
    pub azimuth: f64,
    /// Above the horizon.
    pub elevation: f64,
    /// The share of the disc that is lit: 0 is new and 1 is full.
    pub phase: f64,
    /// The width of its disc over that of the sun's.
    pub size: f64,
}

choice! {
    /// What cuts the visibility down.
    Obscuration {
        /// Water droplets: fog, or mist when it is thin.
        Fog = "fog",
        /// More of the air's own aerosol.
        Haze = "haze",
        /// Dull and brownish grey.
        Smoke = "smoke",
        /// Dust or sand, which is deep and ochre.
        Dust = "dust",
    }
}

/// The air and the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// False is a vacuum.
    pub atmosphere: bool,
    /// Aerosol optical depth at 500 nm.
    pub haze: f64,
    /// The distance over which 5% of the contrast is left at the ground. With none, `haze` and rain decide it.
    pub visibility: Option<f64>,
    /// What makes the visibility what it is.
    pub obscuration: Obscuration,
    /// Lambertian, in linear Rec.709.
    pub ground_albedo: DVec3,
    /// Whether the layers bend round the Earth.
    pub curvature: bool,
    /// The local sidereal time at scene time 0, in hours, which turns the stars. A date sets it.
    pub sidereal_time: f64,
}

/// The wind.
#[derive(Clone, Debug, PartialEq)]
pub struct Wind {
    /// Where it blows from, clockwise from north.
    pub from: f64,
    /// Metres a second.
    pub speed: f64,
    /// How far east and south the clouds have already drifted at time 0.
    pub offset: DVec2,
}

impl Wind {
    /// The unit vector along which it blows.
    pub fn toward(&self) -> DVec3 {
        -crate::maths::geometry::direction(self.from, 0.0)
    }
}

impl Default for Moon {
    fn default() -> Self {
        Self { azimuth: 20.0, elevation: 30.0, phase: 1.0, size: 1.0 }
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            seed: 7,
            time: 0.0,
            camera: Camera {
                position: DVec3::new(0.0, 2.0, 0.0),
                heading: 0.0,
                pitch: 20.0,
                fov: 60.0,
                projection: Projection::Perspective,
                extent: 20_000.0,
                exposure: 0.0,
                ev100: None,
            },
            sun: Sun {
                azimuth: 160.0,
                elevation: 45.0,
                at: None,
                latitude: None,
                longitude: None,
                illuminance: 133_500.0,
                disc: true,
            },
            moon: None,
            world: World {
                atmosphere: true,
                haze: 0.1,
                visibility: None,
                obscuration: Obscuration::Fog,
                ground_albedo: DVec3::splat(0.15),
                curvature: false,
                sidereal_time: 0.0,
            },
            wind: Wind { from: 270.0, speed: 8.0, offset: DVec2::ZERO },
            layers: Vec::new(),
            keyframes: Vec::new(),
        }
    }
}

impl Scene {
    /// How far the wind has carried the clouds.
    pub fn drift(&self) -> DVec3 {
        self.wind.toward() * self.wind.speed * self.time + self.wind.offset.extend(0.0).xzy()
    }

    /// Changes the wind from now on, and leaves the clouds where they are.
    pub fn change_wind(&mut self, from: f64, speed: f64) {
        let drift = self.drift();
        (self.wind.from, self.wind.speed) = (from, speed);
        self.wind.offset += (drift - self.drift()).xz();
    }
}
