//! Picks the quality and render scale that hold a frame time.

use cloudmarch::Quality;

/// Each rung costs under twice the one before, but for the last.
const LADDER: [(Quality, f32); 7] = [
    (Quality::Low, 0.25),
    (Quality::Low, 0.33),
    (Quality::Low, 0.45),
    (Quality::Low, 0.6),
    (Quality::Medium, 0.8),
    (Quality::High, 1.0),
    (Quality::Ultra, 1.0),
];
const HIGH: usize = 5;
const FRAMES_JUDGED: usize = 12;
/// A frame that takes less than this many of the display's refreshes has kept pace with it.
const KEPT_PACE: f32 = 1.25;
/// With no timestamps, the frames that must keep pace before a higher rung is tried.
const FRAMES_BEFORE_A_TRY: u32 = 600;

pub struct Governor {
    /// Milliseconds of work that a frame may take.
    budget: f32,
    rung: usize,
    times: Vec<f32>,
    frames_in_pace: u32,
}

impl Governor {
    /// A software driver cannot reach 60 frames a second, so it aims for 8.
    pub fn new(software: bool) -> Self {
        let (budget, rung) = if software { (125.0, 3) } else { (14.0, HIGH) };
        Self { budget, rung, times: Vec::new(), frames_in_pace: 0 }
    }

    /// A view at rest has time to spare, and gets at least `high`.
    pub fn choice(&self, at_rest: bool) -> (Quality, f32) {
        LADDER[if at_rest { self.rung.max(HIGH) } else { self.rung }]
    }

    /// For a device with no timestamps: the milliseconds between two frames, and between the display's refreshes.
    /// A frame that keeps pace may have spent most of that waiting, which says nothing of its cost.
    pub fn record_interval(&mut self, interval: f32, refresh: f32) {
        let kept_pace = interval < KEPT_PACE * refresh;
        self.record(if kept_pace { self.budget } else { interval });
        self.frames_in_pace = if kept_pace { self.frames_in_pace + 1 } else { 0 };
        if self.frames_in_pace >= FRAMES_BEFORE_A_TRY {
            (self.rung, self.frames_in_pace) = ((self.rung + 1).min(HIGH), 0);
        }
    }

    /// The milliseconds that the device worked on a frame.
    pub fn record(&mut self, milliseconds: f32) {
        self.times.push(milliseconds);
        if self.times.len() < FRAMES_JUDGED {
            return;
        }
        // The quicker frames are the steady cost; the slower ones are catching up with an edit.
        self.times.sort_by(f32::total_cmp);
        let usual = self.times[FRAMES_JUDGED / 4];
        self.times.clear();
        if usual > self.budget {
            self.rung = self.rung.saturating_sub(if usual > 2.5 * self.budget { 2 } else { 1 });
        } else if usual < self.budget / if self.rung < HIGH { 2.2 } else { 6.0 } {
            self.rung = (self.rung + 1).min(LADDER.len() - 1);
        }
    }
}
