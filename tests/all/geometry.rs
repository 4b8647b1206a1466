//! Planes and polygons against closed forms.

use crate::support::Random;
use cloudmarch::geometry::{Plane, Polygon, Ray, Segment};
use cloudmarch::glam::{DQuat, DVec3};

const L_SHAPE: [[f64; 2]; 6] = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]];

#[test]
fn a_ray_aimed_at_a_point_of_a_plane_hits_it_there_from_either_side() {
    let mut random = Random::new(1);
    for _ in 0..1000 {
        let plane = Plane { point: random.point(100.0), normal: random.point(1.0).normalize() };
        let target = plane.point + random.point(100.0).reject_from_normalized(plane.normal);
        let origin = random.point(500.0);
        let ray = Ray { origin, direction: (target - origin).normalize() };
        assert!((ray.hit_plane(&plane).unwrap() - origin.distance(target)).abs() < 1e-6);
        assert_eq!(Ray { direction: -ray.direction, ..ray }.hit_plane(&plane), None);
        assert_eq!(Ray { direction: target - plane.point, ..ray }.hit_plane(&plane), None);
        assert!(Segment { from: origin, to: origin.lerp(target, 1.01) }.hit_plane(&plane).is_some());
        assert_eq!(Segment { from: origin, to: origin.lerp(target, 0.99) }.hit_plane(&plane), None);
    }
}

#[test]
fn a_segment_hits_a_plane_at_its_very_end_and_a_point_hits_nothing() {
    let (from, to) = (DVec3::new(3.0, 2.0, 7.0), DVec3::new(-411.0, 1000.0, 97.3));
    assert!(Segment { from, to }.hit_plane(&Plane::horizontal(1000.0)).is_some());
    assert_eq!(Segment { from: to, to }.hit_plane(&Plane::horizontal(1000.0)), None);
}

#[test]
fn a_concave_polygon_holds_its_arms_and_not_its_notch_at_any_tilt_and_winding() {
    let mut random = Random::new(2);
    for case in 0..1000 {
        let (turn, shift) = (DQuat::from_scaled_axis(random.point(3.0)), random.point(50.0));
        let place = |x, z| turn * DVec3::new(x, 0.0, z) + shift;
        let mut vertices = L_SHAPE.map(|[x, z]| place(x, z)).to_vec();
        if case % 2 == 0 {
            vertices.reverse();
        }
        let polygon = Polygon::new(vertices).unwrap();
        let (x, z) = (random.between(-1.0, 5.0), random.between(-1.0, 5.0));
        let inside = x.min(z) > 0.0 && x.max(z) < 4.0 && x.min(z) < 1.0;
        let through = Segment { from: place(x, z) + turn * DVec3::ONE, to: place(x, z) - turn * DVec3::ONE };
        assert_eq!(through.hit_polygon(&polygon).is_some(), inside, "({x}, {z})");
        assert_eq!(through.ray().hit_polygon(&polygon).is_some(), inside);
    }
}

#[test]
fn edges_and_vertices_are_inside_and_a_line_is_no_polygon() {
    let polygon = Polygon::new(L_SHAPE.map(|[x, z]| DVec3::new(x, 5.0, z)).into()).unwrap();
    assert!(polygon.edges().all(|edge| polygon.contains(edge.from) && polygon.contains(edge.from.lerp(edge.to, 0.3))));
    assert!(!polygon.contains(DVec3::new(5.0, 5.0, 0.0)));
    assert_eq!(Polygon::new(vec![DVec3::ZERO, DVec3::X, 2.0 * DVec3::X]), None);
}
