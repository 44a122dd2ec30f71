//! Cuts polygons that may be concave into triangles.

use glam::DVec3;

/// Replaces a fan that covers more than its polygon. Triangles left over have no area.
pub fn cut_polygon(positions: &[DVec3], fan: &mut [[u32; 3]]) {
    let at = |vertex: u32| positions.get(vertex as usize).copied().unwrap_or(DVec3::NAN);
    let area = |&[a, b, c]: &[u32; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let normal: DVec3 = fan.iter().map(area).sum();
    // A bad vertex is reported later.
    if !normal.is_finite() || fan.iter().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        return;
    }
    let corners: Vec<u32> = [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|triangle| triangle[2])).collect();
    let (u, v) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
    let flat = corners.iter().map(|&corner| at(corner) - at(corners[0])).map(|offset| [offset.dot(u), offset.dot(v)]);
    let mut ears = Vec::<u32>::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    fan.fill([corners[0]; 3]);
    for (triangle, ear) in fan.iter_mut().zip(ears.as_chunks::<3>().0) {
        *triangle = ear.map(|corner| corners[corner as usize]);
        if area(triangle).dot(normal) < 0.0 {
            triangle.swap(1, 2);
        }
    }
}
