//! The probe that the user has fired.

use cloudmarch::geometry::Ray;
use cloudmarch::{Probe, Scene};

/// A probe's ray, and what it hit in the scene last asked.
pub struct Shot {
    pub ray: Ray,
    pub found: Option<(Scene, Probe)>,
}

impl Shot {
    pub fn new(ray: Ray) -> Self {
        Self { ray, found: None }
    }

    /// Has the question asked again.
    pub fn forget(&mut self) {
        self.found = None;
    }
}
