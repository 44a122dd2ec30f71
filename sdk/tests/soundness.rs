//! The judge of soundness, on meshes whose verdict is known.

use glam::{Vec3, vec3};
use propsmith::geometry::{Flaw, Inspection, TriangleMesh, control_points, corner_normals};

/// Cubes by centre and side, with vertices of their own for each face. A negative side turns one inside out.
fn cubes(cubes: &[(Vec3, f32)]) -> TriangleMesh {
    let mut mesh = TriangleMesh::default();
    for (&(centre, side), face) in cubes.iter().flat_map(|cube| (0..6).map(move |face| (cube, face))) {
        let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(face + turn) % 3]);
        let (normal, u) = if face < 3 { (normal, u) } else { (-normal, -u) };
        let first = mesh.positions.len() as u32;
        mesh.positions.extend([-u - v, u - v, u + v, v - u].map(|corner| centre + (normal + corner) * side / 2.0));
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    mesh
}

#[test]
fn each_flaw_is_found() {
    let flaw = |mesh: TriangleMesh| Inspection::of(&mesh).flaw;
    let damaged = |damage: fn(&mut TriangleMesh)| {
        let mut mesh = cubes(&[(Vec3::ZERO, 1.0)]);
        damage(&mut mesh);
        flaw(mesh)
    };
    assert_eq!(damaged(|_| ()), None);
    assert_eq!(damaged(|mesh| mesh.positions[0].x = f32::NAN), Some(Flaw::NoGeometry));
    assert_eq!(damaged(|mesh| mesh.triangles.push([0, 1, 1])), Some(Flaw::ZeroArea));
    assert_eq!(damaged(|mesh| mesh.triangles.truncate(11)), Some(Flaw::NotClosed));
    assert_eq!(damaged(|mesh| mesh.triangles[0].reverse()), Some(Flaw::NotClosed));
    let with_unit_cube = |centre, side| flaw(cubes(&[(Vec3::ZERO, 1.0), (centre, side)]));
    assert_eq!(with_unit_cube(vec3(1.0, 1.0, 0.0), 1.0), Some(Flaw::NotClosed));
    assert_eq!(with_unit_cube(Vec3::X * 3.0, -0.5), Some(Flaw::NoVolume));
    assert_eq!(with_unit_cube(Vec3::ZERO, 0.5), Some(Flaw::EnclosedShell));
    assert_eq!(with_unit_cube(vec3(-0.6, 0.35, 0.2), 1.0), Some(Flaw::SelfIntersecting));
}

#[test]
fn the_largest_part_is_measured_by_area() {
    let inspection = Inspection::of(&cubes(&[(Vec3::ZERO, 2.0), (Vec3::X * 3.0, 1.0)]));
    assert_eq!((inspection.flaw, inspection.largest_part), (None, 0.8));
}

#[test]
fn normals_split_at_creases() {
    let cube = cubes(&[(Vec3::ZERO, 1.0)]).welded();
    assert_eq!(cube.positions.len(), 8);
    for (face, normals) in corner_normals(&cube).into_iter().enumerate() {
        assert_eq!(normals, [cube.area_normal(face); 3]);
    }
}

#[test]
fn control_points_find_clusters_in_a_fixed_order() {
    let centres = [vec3(0.0, 0.0, 0.0), vec3(0.0, 0.0, 5.0), vec3(1.0, 9.0, 0.0), vec3(1.0, 9.0, 5.0)];
    let cloud = cubes(&[3, 0, 2, 1].map(|at| (centres[at], 0.5))).positions;
    assert_eq!(control_points(&cloud, 4), centres);
}
