//! One Gauss-Newton step on the fitted constants, and the errors before and after it.

use super::skies::{SIZE, random_sky, traced};
use crate::cpu::still::render_with;
use crate::frame::picture::Shot;
use crate::frame::settings::Still;
use crate::frame::sky::Sky;
use crate::lighting::fitted::{Changes, FITTED};
use crate::lighting::light_volume::LightVolume;
use crate::maths::functions::LUMA;
use std::ops::ControlFlow;

/// Each constant is moved by this share of itself to find its slope, which is also the unit that it is solved in.
const NUDGE: f32 = 0.3;
/// What a move of one nudge costs, which holds a constant that the skies say little about.
const DAMPING: f32 = 0.05;
/// A sky with more error than this counts for less, so that neither one bad sky nor the tracer's noise leads the fit.
const OUTLIER: f32 = 0.08;
/// The sides of the blocks that are compared, and their weights. Large ones fit brightness, and small ones form.
const BLOCKS: [(u32, f32); 2] = [(12, 1.0), (4, 0.12)];
/// One sky in this many is kept out of the fit.
const HELD_OUT: usize = 4;

/// One sky's weighted differences from the tracer, and how a nudge of each constant changes them.
struct Trial {
    residuals: Vec<f32>,
    slopes: Vec<Vec<f32>>,
    trust: f32,
}

fn luminance(sky: &Sky, volume: &LightVolume) -> Vec<f32> {
    let still = Still::new(SIZE.x, SIZE.y);
    let picture =
        render_with(&Shot::new(sky, &still).unwrap(), &still, Some(volume), &mut |_| ControlFlow::Continue(()));
    picture.unwrap().pixels.iter().map(|pixel| pixel.dot(LUMA)).collect()
}

/// The weighted mean of `ours - theirs` over each block, in units of `mean`.
fn block_differences(ours: &[f32], theirs: &[f32], mean: f32) -> Vec<f32> {
    let over = |(side, weight): (u32, f32)| {
        let mut blocks = vec![0.0; (SIZE / side).element_product() as usize];
        for (pixel, (ours, theirs)) in (0..).zip(ours.iter().zip(theirs)) {
            let block = pixel / SIZE.x / side * (SIZE.x / side) + pixel % SIZE.x / side;
            blocks[block as usize] += weight * (ours - theirs) / (mean * (side * side) as f32);
        }
        blocks
    };
    BLOCKS.into_iter().flat_map(over).collect()
}

/// `None` for a vacuum with no cloud in view. Only the constants of the `varied` stages get a slope.
fn try_sky(index: usize, varied: &[Changes]) -> Option<Trial> {
    let sky = Sky::new(&random_sky(index)).unwrap();
    let reference = traced(index, &sky);
    let mean = Some(reference.iter().sum::<f32>() / reference.len() as f32).filter(|&mean| mean > 0.0)?;
    let mut solvers = Vec::new();
    let volume = LightVolume::solved(sky.environment(), |solver| solvers.push(solver));
    let picture = luminance(&sky, &volume);
    let slope = |constant: usize| {
        let mut sky = sky.clone();
        let (_, changes, value) = sky.lighting.fitted.each().remove(constant);
        *value *= 1.0 + NUDGE;
        let nudged = match changes {
            _ if !varied.contains(&changes) => picture.clone(),
            Changes::Solution => luminance(&sky, &LightVolume::new(sky.environment())),
            Changes::Store => {
                let mut volume = volume.clone();
                solvers.iter().for_each(|solver| volume.store(sky.environment(), solver));
                luminance(&sky, &volume)
            }
            Changes::Shading => luminance(&sky, &volume),
        };
        block_differences(&nudged, &picture, mean)
    };
    let slopes = (0..{ FITTED }.each().len()).map(slope).collect();
    let trial = Trial { residuals: block_differences(&picture, &reference, mean), slopes, trust: 1.0 };
    Some(Trial { trust: (OUTLIER / trial.error()).min(1.0), ..trial })
}

impl Trial {
    fn move_by(&mut self, constant: usize, nudges: f32) {
        self.residuals.iter_mut().zip(&self.slopes[constant]).for_each(|(residual, slope)| *residual += nudges * slope);
    }

    /// The block error over the large blocks.
    fn error(&self) -> f32 {
        let large = (SIZE / BLOCKS[0].0).element_product() as usize;
        self.residuals[..large].iter().map(|residual| residual.abs()).sum::<f32>() / large as f32
    }
}

fn report(name: &str, trials: &[Trial]) {
    let mut errors: Vec<f32> = trials.iter().map(|trial| 100.0 * trial.error()).collect();
    errors.sort_by(f32::total_cmp);
    let (count, median, worst) = (errors.len(), errors[errors.len() / 2], errors[errors.len() - 1]);
    println!("{name}: {count} skies, median {median:.1}%, worst {worst:.1}%");
}

#[test]
#[ignore = "a tool, which takes many minutes"]
fn fit_the_light() {
    let count = std::env::var("CLOUDMARCH_SKIES").map_or(360, |count| count.parse().unwrap());
    let stages = [Changes::Solution, Changes::Store, Changes::Shading];
    let varied = &stages[usize::from(std::env::var_os("CLOUDMARCH_KEEP_SOLUTION").is_some())..];
    let [mut fitting, held_out] = [false, true].map(|held| {
        let indices = (0..count).filter(|index| (index % HELD_OUT == 0) == held);
        indices.filter_map(|index| try_sky(index, if held { &[] } else { varied })).collect::<Vec<_>>()
    });
    report("now, fitted to", &fitting);
    report("now, held out", &held_out);

    // Coordinate descent, which solves so small a system well enough.
    let mut moves = vec![0.0; { FITTED }.each().len()];
    for constant in (0..moves.len()).cycle().take(1000 * moves.len()) {
        let pairs = || {
            fitting
                .iter()
                .flat_map(|trial| trial.slopes[constant].iter().zip(&trial.residuals).map(|pair| (trial.trust, pair)))
        };
        let gradient =
            pairs().map(|(trust, (slope, residual))| trust * slope * residual).sum::<f32>() + DAMPING * moves[constant];
        let step = -gradient / (pairs().map(|(trust, (slope, _))| trust * slope * slope).sum::<f32>() + DAMPING);
        moves[constant] += step;
        fitting.iter_mut().for_each(|trial| trial.move_by(constant, step));
    }
    report("foreseen, fitted to", &fitting);
    let mut fitted = FITTED;
    for ((name, _, value), nudges) in fitted.each().into_iter().zip(moves) {
        println!("{name} = {:.4};", *value * (1.0 + NUDGE * nudges));
    }
}
