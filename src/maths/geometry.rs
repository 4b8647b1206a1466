//! Rays and segments against planes and polygons. Twin of `shaders/maths/geometry.wgsl`.
//!
//! ```
//! use cloudmarch::geometry::{Plane, Ray};
//! use cloudmarch::glam::DVec3;
//!
//! let ray = Ray { origin: DVec3::ZERO, direction: DVec3::new(0.0, 0.5, -1.0) };
//! assert_eq!(ray.hit_plane(&Plane::horizontal(1000.0)), Some(2000.0));
//! ```

use glam::DVec3;

/// A ray with `|l · n|` at or under this runs along the plane and misses it.
pub const PARALLEL: f64 = 1e-5;

/// A point is on an edge when the sine of the angle that the edge subtends is under this: some f32 roundings.
pub(crate) const ON_EDGE: f64 = 1e-6;

/// The points `origin + direction * t` for `t >= 0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// With a unit direction, `t` is a distance.
    pub direction: DVec3,
}

/// The straight line between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Where it starts.
    pub from: DVec3,
    /// Where it ends.
    pub to: DVec3,
}

/// A two-sided plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Any point on it.
    pub point: DVec3,
    /// Its unit normal.
    pub normal: DVec3,
}

/// A planar polygon in 3D, convex or not, wound either way.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    vertices: Vec<DVec3>,
    plane: Plane,
}

/// The unit vector at an azimuth (clockwise from north) and elevation, in degrees.
pub fn direction(azimuth: f64, elevation: f64) -> DVec3 {
    let (east, north) = azimuth.to_radians().sin_cos();
    let (up, level) = elevation.to_radians().sin_cos();
    DVec3::new(east * level, up, -north * level)
}

impl Plane {
    /// The level plane at `height`.
    pub fn horizontal(height: f64) -> Self {
        Self { point: DVec3::Y * height, normal: DVec3::Y }
    }
}

impl Ray {
    /// The point at `t`.
    pub fn at(&self, t: f64) -> DVec3 {
        self.origin + self.direction * t
    }

    /// `t = ((p0 - l0) · n) / (l · n)`, unless the plane is parallel or behind.
    pub fn hit_plane(&self, plane: &Plane) -> Option<f64> {
        let approach = self.direction.dot(plane.normal);
        let t = (plane.point - self.origin).dot(plane.normal) / approach;
        (approach.abs() > PARALLEL && t >= 0.0).then_some(t)
    }

    /// The `t` at which the ray passes through the polygon.
    pub fn hit_polygon(&self, polygon: &Polygon) -> Option<f64> {
        self.hit_plane(&polygon.plane).filter(|&t| polygon.contains(self.at(t)))
    }
}

impl Segment {
    /// The distance between its ends.
    pub fn length(&self) -> f64 {
        self.from.distance(self.to)
    }

    /// The ray along it, with a unit direction, or a zero one if the ends coincide.
    pub fn ray(&self) -> Ray {
        Ray { origin: self.from, direction: (self.to - self.from).normalize_or_zero() }
    }

    /// The distance from its start to where it meets the plane.
    pub fn hit_plane(&self, plane: &Plane) -> Option<f64> {
        // Comparing sides, not t with the length, keeps an end that lies exactly on the plane.
        let side = |point: DVec3| (point - plane.point).dot(plane.normal);
        self.ray().hit_plane(plane).filter(|_| side(self.from) * side(self.to) <= 0.0)
    }

    /// The distance from its start to where it passes through the polygon.
    pub fn hit_polygon(&self, polygon: &Polygon) -> Option<f64> {
        self.hit_plane(&polygon.plane).filter(|&t| polygon.contains(self.ray().at(t)))
    }
}

impl Polygon {
    /// `None` if the vertices all lie on one line.
    pub fn new(vertices: Vec<DVec3>) -> Option<Self> {
        let point = *vertices.first()?;
        // The largest fan triangle, not the summed area, which cancels in a figure of eight.
        let normal = vertices
            .windows(2)
            .map(|pair| (pair[0] - point).cross(pair[1] - point))
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?
            .try_normalize()?;
        Some(Self { vertices, plane: Plane { point, normal } })
    }

    /// The plane that it lies in.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    /// Each vertex with the next, and the last with the first.
    pub fn edges(&self) -> impl Iterator<Item = Segment> + '_ {
        let next = self.vertices.iter().cycle().skip(1);
        self.vertices.iter().zip(next).map(|(&from, &to)| Segment { from, to })
    }

    /// Whether a point of its plane is inside: the signed angles to the edges sum to a full turn.
    /// Edges and vertices are inside.
    pub fn contains(&self, point: DVec3) -> bool {
        let mut turn = 0.0;
        for edge in self.edges() {
            let (a, b) = (edge.from - point, edge.to - point);
            let (sine, cosine) = (a.cross(b).dot(self.plane.normal), a.dot(b));
            if cosine <= 0.0 && sine.abs() <= ON_EDGE * -cosine {
                return true;
            }
            turn += sine.atan2(cosine);
        }
        turn.abs() > std::f64::consts::PI
    }
}
