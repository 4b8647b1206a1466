// How a cloud scatters. Twin of src/medium/optics.rs.

import package::medium::phase::{henyey_greenstein, tabulated};
import package::rust::{Optics, PHASE_ANALYTIC};

// The phase function per steradian, at a scattering angle in radians.
fn optics_phase(optics: Optics, angle: f32) -> vec3f {
    if optics.phase == PHASE_ANALYTIC {
        return vec3f(henyey_greenstein(optics.anisotropy, cos(angle)));
    }
    return tabulated(optics.phase, angle);
}
