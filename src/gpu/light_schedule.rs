//! Spreads the light volume's passes over frames.
//!
//! A cycle rebuilds every cascade, widest first. Cycles run slowly while the sky drifts, quickly after an edit,
//! and stop when nothing changes. After a cut a rough cycle runs at once, so that no frame has another sky's light.

use crate::frame::sky::Sky;
use crate::lighting::cascades::{CASCADES, COLUMNS, Cascade, NESTED, cascade_columns};
use crate::lighting::light_grid::{LightGrid, drifted_camera};
use crate::lighting::light_solver::{Sweep, sweeps};
use glam::{DVec2, Vec3Swizzles};

/// The frames that a cycle takes while the sky drifts, and while it catches up.
const DRIFT_FRAMES: f32 = 150.0;
const HURRY_FRAMES: f32 = 5.0;
/// The finest cells by which the light may lag the camera before a cycle hurries, and before the move is a cut.
const HURRY_LAG: f64 = 8.0;
const CUT_LAG: f64 = 40.0;
/// The radians that the sun may turn, and the levels that may change between cloudy and clear, short of a cut.
const CUT_TURN: f32 = 0.2;
const CUT_LEVELS: usize = 2;
/// The finest cascade that a software device builds at a cut. The rest of the work follows in a few frames.
const FINEST_IN_SOFTWARE: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Cells,
    Sources,
    Relax { parity: usize, sweep: Sweep },
    Store,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub cascade: u32,
    pub stage: Stage,
}

impl Step {
    fn cost(self) -> f32 {
        let area = (cascade_columns(self.cascade) as f32 / COLUMNS as f32).powi(2);
        // Measured, in halves of a whole sweep.
        area * match self.stage {
            Stage::Cells | Stage::Sources => 4.0,
            Stage::Relax { sweep: Sweep::Middle, .. } => 0.25,
            Stage::Relax { .. } | Stage::Store => 1.0,
        }
    }
}

/// The steps that build every cascade from `finest` outward. A `rough` cycle makes only one whole sweep of each.
fn cycle(grid: &LightGrid, finest: u32, rough: bool) -> Vec<Step> {
    let cascade = |cascade: u32| {
        let mut sweeps = sweeps(cascade);
        if rough {
            sweeps.retain(|&sweep| sweep != Sweep::Whole);
            sweeps.push(Sweep::Whole);
        }
        let relaxing = sweeps.into_iter().flat_map(|sweep| [0, 1].map(|parity| Stage::Relax { parity, sweep }));
        let stages = [Stage::Cells, Stage::Sources].into_iter().chain(relaxing).chain([Stage::Store]);
        stages.map(move |stage| Step { cascade, stage })
    };
    grid.solving_order().filter(|&cascade| cascade >= finest).flat_map(cascade).collect()
}

/// A cascade's corner in its own frame, and its cell width.
type Place = (DVec2, f32);

/// The nested cascades drift with the wind, and the grids' stand still.
fn cameras(sky: &Sky) -> [DVec2; CASCADES as usize] {
    let scene = sky.scene();
    std::array::from_fn(
        |index| if index < NESTED as usize { drifted_camera(scene) } else { scene.camera.position.xz() },
    )
}

pub struct LightSchedule {
    steps: Vec<Step>,
    next: usize,
    credit: f32,
    /// Cycles still to finish before the light is the sky's, and how many of them hurry.
    owed: u32,
    hurried: u32,
    cut: bool,
    is_software: bool,
    finest_ready: u32,
    /// Whether the sky has changed since the last frame.
    moving: bool,
    /// Where the current sky wants the cascades, and where the camera is in each one's frame.
    wanted: LightGrid,
    cameras: [DVec2; CASCADES as usize],
    drawn: [Place; CASCADES as usize],
    building: [Place; CASCADES as usize],
}

impl LightSchedule {
    pub fn new(sky: &Sky, is_software: bool) -> Self {
        let wanted = LightGrid::new(sky.environment());
        Self {
            steps: cycle(&wanted, 0, false),
            next: 0,
            credit: 0.0,
            owed: 1,
            hurried: 1,
            cut: true,
            is_software,
            finest_ready: 0,
            moving: true,
            wanted,
            cameras: cameras(sky),
            drawn: Default::default(),
            building: Default::default(),
        }
    }

    fn wanted_place(&self, cascade: usize) -> Place {
        let wanted = &self.wanted.drawn[cascade];
        (self.cameras[cascade] + wanted.corner.as_dvec2(), wanted.cell)
    }

    pub fn sky_changed(&mut self, sky: &Sky, earlier: &Sky, jumped: bool) {
        let before = std::mem::replace(&mut self.wanted, LightGrid::new(sky.environment()));
        self.cameras = cameras(sky);
        if before.local_count != self.wanted.local_count {
            (self.steps, self.next, self.cut) = (cycle(&self.wanted, 0, false), 0, true);
        }
        let members = |grid: &LightGrid| grid.levels.map(|level| level.members != 0);
        let moved_levels =
            members(&before).iter().zip(members(&self.wanted)).filter(|(then, now)| *then != now).count();
        let (corner, cell) = self.wanted_place(0);
        let lag = corner.distance(self.drawn[0].0) / f64::from(cell);
        let turned = sky.lighting.key_direction().distance(earlier.lighting.key_direction());
        self.cut |= lag > CUT_LAG
            || cell != self.drawn[0].1
            || moved_levels > CUT_LEVELS
            || turned > CUT_TURN
            || (sky.scene().seed, sky.scene().layers.len()) != (earlier.scene().seed, earlier.scene().layers.len());
        self.owed = if self.next == 0 { 1 } else { 2 };
        if jumped || self.cut || lag > HURRY_LAG {
            self.hurried = self.owed;
        }
        self.moving = true;
    }

    pub fn is_settled(&self) -> bool {
        self.owed == 0
    }

    fn note(&mut self, steps: Vec<Step>) -> Vec<Step> {
        for step in &steps {
            let cascade = step.cascade as usize;
            match step.stage {
                Stage::Cells => self.building[cascade] = self.wanted_place(cascade),
                Stage::Store => {
                    self.drawn[cascade] = self.building[cascade];
                    self.finest_ready = self.finest_ready.min(step.cascade);
                }
                _ => {}
            }
        }
        steps
    }

    /// This frame's share.
    pub fn advance(&mut self) -> Vec<Step> {
        let moving = std::mem::take(&mut self.moving);
        if std::mem::take(&mut self.cut) {
            (self.next, self.owed, self.hurried) = (0, 1, 1);
            // A grid's own cascades are bounded by the finest nested ones.
            self.finest_ready = if self.is_software && self.wanted.local_count == 0 { FINEST_IN_SOFTWARE } else { 0 };
            self.drawn = std::array::from_fn(|cascade| self.wanted_place(cascade));
            return self.note(cycle(&self.wanted, self.finest_ready, true));
        }
        let frames = if self.hurried > 0 || !moving { HURRY_FRAMES } else { DRIFT_FRAMES };
        self.credit += self.steps.iter().map(|step| step.cost()).sum::<f32>() / frames;
        let first = self.next;
        while self.owed > 0 && self.credit > 0.0 && self.next < self.steps.len() {
            self.credit -= self.steps[self.next].cost();
            self.next += 1;
        }
        self.credit = self.credit.min(0.0);
        let steps = self.steps[first..self.next].to_vec();
        if self.next == self.steps.len() {
            (self.next, self.owed, self.hurried) = (0, self.owed - 1, self.hurried.saturating_sub(1));
        }
        self.note(steps)
    }

    /// Whatever makes the light exactly the current sky's.
    pub fn finish(&mut self) -> Vec<Step> {
        let steps = if self.owed > 0 { self.steps.clone() } else { Vec::new() };
        (self.next, self.owed, self.hurried, self.cut) = (0, 0, 0, false);
        self.note(steps)
    }

    /// The grid as the steps given out so far leave it.
    pub fn grid(&self) -> LightGrid {
        let placed = |places: &[Place]| {
            std::array::from_fn(|index| Cascade {
                corner: (places[index].0 - self.cameras[index]).as_vec2(),
                cell: places[index].1,
            })
        };
        LightGrid {
            drawn: placed(&self.drawn),
            building: placed(&self.building),
            finest_ready: self.finest_ready,
            ..self.wanted
        }
    }
}
