//! What the light is worked out from.

use super::lights::Lighting;
use crate::atmosphere::air::Air;
use crate::medium::whole::Medium;
use crate::scene::Scene;

/// A sky's parts, borrowed.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub scene: &'a Scene,
    pub medium: &'a Medium,
    pub air: &'a Air,
    pub lighting: &'a Lighting,
}
