//! A layer's region as a list of corners, and the shapes between two regions.

use crate::maths::geometry::Polygon;
use glam::DVec2;

/// How much further along a morph is looked at when, for an instant, all its corners lie on one line.
const PAST_COLLAPSE: f64 = 1e-6;

/// Whether the corners enclose anything.
pub fn is_polygon(corners: &[DVec2]) -> bool {
    Polygon::new(corners.iter().map(|corner| corner.extend(0.0)).collect()).is_some()
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Twice the signed area, whose sign is the winding.
fn winding(corners: &[DVec2]) -> f64 {
    edges(corners).map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum()
}

/// The same outline with as many corners as `other`. Each new one halves the edge nearest to the corner of `other`
/// that is worst served so far, with the two outlines laid over each other.
fn subdivided(corners: &[DVec2], other: &[DVec2]) -> Vec<DVec2> {
    let frame = |corners: &[DVec2]| {
        let (low, high) = corners.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        (low, high - low)
    };
    let ((low, size), (other_low, other_size)) = (frame(corners), frame(other));
    let mut wanted: Vec<(DVec2, f64)> =
        other.iter().map(|&at| (low + (at - other_low) / other_size * size, f64::MAX)).collect();
    let serve = |wanted: &mut [(DVec2, f64)], corner: DVec2| {
        wanted.iter_mut().for_each(|(at, gap)| *gap = gap.min(at.distance(corner)));
    };
    let mut corners = corners.to_vec();
    corners.iter().for_each(|&corner| serve(&mut wanted, corner));
    while corners.len() < other.len() {
        let Some(&(worst, _)) = wanted.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let middles = edges(&corners).map(|(from, to)| from.midpoint(to)).enumerate();
        let Some((edge, middle)) = middles.min_by(|a, b| a.1.distance(worst).total_cmp(&b.1.distance(worst))) else {
            break;
        };
        corners.insert(edge + 1, middle);
        serve(&mut wanted, middle);
    }
    corners
}

/// Both outlines with a partner for each corner. Alike ones pair up in order, so that a region can be made to turn.
/// Others are given one count and one winding, and paired so that the corners travel least.
fn paired(from: &[DVec2], to: &[DVec2]) -> (Vec<DVec2>, Vec<DVec2>) {
    let opposed = winding(from) * winding(to) < 0.0;
    if from.len() == to.len() && !opposed {
        return (from.into(), to.into());
    }
    let count = from.len().max(to.len());
    let (from, mut to) = (subdivided(from, to), subdivided(to, from));
    if opposed {
        to.reverse();
    }
    let travel = |shift: usize| -> f64 {
        from.iter().zip(to.iter().cycle().skip(shift)).map(|(from, to)| from.distance_squared(*to)).sum()
    };
    let (best, _) =
        (0..count).map(|shift| (shift, travel(shift))).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    to.rotate_left(best);
    (from, to)
}

/// The region `share` of the way from one to another. Nothing lies between a polygon and everywhere.
pub fn morph(from: &[DVec2], to: &[DVec2], share: f64) -> Option<Vec<DVec2>> {
    if from.is_empty() || to.is_empty() {
        return None;
    }
    let (from, to) = paired(from, to);
    let at = |share: f64| from.iter().zip(&to).map(|(from, to)| *from + (*to - *from) * share).collect::<Vec<_>>();
    [share, share + PAST_COLLAPSE].into_iter().map(at).find(|corners| is_polygon(corners))
}
