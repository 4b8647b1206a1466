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

pub struct Governor {
    /// Milliseconds of work that a frame may take.
    budget: f32,
    rung: usize,
    times: Vec<f32>,
}

impl Governor {
    /// A software driver cannot reach 60 frames a second, so it aims for 8.
    pub fn new(software: bool) -> Self {
        let (budget, rung) = if software { (125.0, 3) } else { (14.0, HIGH) };
        Self { budget, rung, times: Vec::new() }
    }

    /// A view at rest has time to spare, and gets at least `high`.
    pub fn choice(&self, at_rest: bool) -> (Quality, f32) {
        LADDER[if at_rest { self.rung.max(HIGH) } else { self.rung }]
    }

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
