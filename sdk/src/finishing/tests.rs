//! Finishing, on solids whose answers are known.

use super::*;
use crate::geometry::{Bounds, Inspection};
use crate::jobs::complete;
use crate::{Frame, Hull, Isa, Request};
use glam::{IVec3, Vec3Swizzles, vec3};
use propsmith_kernels::noise::Random;

const CELL: f32 = 0.125;

/// The surface of the cells of a 16³ grid that `is_solid` picks.
fn cells(is_solid: impl Fn(IVec3) -> bool) -> Raw {
    let solid = |cell: IVec3| cell.min_element() >= 0 && cell.max_element() < 16 && is_solid(cell);
    let mut mesh = TriangleMesh::default();
    for (cell, face) in (0..6 * 4096).map(|at| (IVec3::new(at / 1536, at / 96 % 16, at / 6 % 16), at as usize % 6)) {
        let [normal, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(face + turn) % 3]);
        let (normal, u) = if face < 3 { (normal, u) } else { (-normal, -u) };
        if solid(cell) && !solid(cell + normal) {
            let first = mesh.positions.len() as u32;
            let corners = [-u - v, u - v, u + v, v - u];
            mesh.positions.extend(corners.map(|corner| (2 * cell + 1 + normal + corner).as_vec3() * CELL / 2.0 - 1.0));
            mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            mesh.colours.extend([[if cell.y >= 10 { 200 } else { 40 }; 3]; 2]);
        }
    }
    Raw::standard(mesh.welded(), false)
}

/// A top of 16 × 2 × 16 cells on four legs of 2 × 10 × 2.
fn table() -> Raw {
    cells(|cell| cell.y < 12 && (cell.y >= 10 || cell.xz().to_array().iter().all(|side| !(2..14).contains(side))))
}

pub fn finish(raw: Raw, request: Request) -> Result<Model> {
    let accepted = complete(Accepted::new(Cpu { isa: Isa::best(), threads: 1 }, raw, Framing::standing(2.0))).unwrap();
    Ok(complete(accepted.finish(request.settings()))?.0)
}

fn solid(hull: &Hull) -> TriangleMesh {
    TriangleMesh {
        positions: bytemuck::cast_slice(&hull.positions).into(),
        triangles: hull.indices.as_chunks().0.into(),
        colours: vec![],
    }
}

/// How far a point lies outside a convex solid.
fn excess(solid: &TriangleMesh, point: Vec3) -> f32 {
    let height = |face: usize| solid.area_normal(face).normalize().dot(point - solid.corners(face)[0]);
    (0..solid.triangles.len()).map(height).fold(f32::MIN, f32::max)
}

#[test]
fn mass_properties_are_exact() {
    let model = finish(table(), Request::new("")).unwrap();
    assert_eq!(model.bounds, [[-1.0, 0.0, -1.0], [1.0, 1.5, 1.0]]);
    assert!((model.volume - (512.0 + 160.0) * CELL.powi(3)).abs() < 1e-5);
    let height = (512.0 * 11.0 + 160.0 * 5.0) / 672.0 * CELL;
    assert!(Vec3::from(model.centre_of_mass).abs_diff_eq(Vec3::Y * height, 1e-5));
}

#[test]
fn a_budget_that_would_cost_a_leg_is_refused_and_ends_the_chain() {
    assert!(matches!(
        finish(table(), Request::new("").triangles(16)),
        Err(Error::TooFewTriangles { triangles: 16, .. })
    ));
    let model = finish(table(), Request::new("").lods(8)).unwrap();
    assert!(model.lods.len() < 8);
    for level in 0..model.lods.len() {
        assert!(deviation(&model.surface(0), &model.surface(level)) <= LARGEST_ERROR);
    }
}

#[test]
fn colliders_hold_the_solid_and_only_a_decomposition_opens_the_space_below() {
    for (collider, volume, slack) in
        [(Collider::Box, 6.0, 1e-3), (Collider::Hull, 6.0, 1e-3), (Collider::Hulls, 1.3125, 0.15)]
    {
        let model = finish(table(), Request::new("").collider(collider)).unwrap();
        let solids: Vec<_> = model.hulls.iter().map(solid).collect();
        let holds = |point: Vec3| solids.iter().any(|solid| excess(solid, point) < 2e-3);
        assert!(model.surface(0).positions.into_iter().all(holds), "{collider:?}");
        assert!((solids.iter().map(|solid| mass(solid).0).sum::<f32>() / volume - 1.0).abs() < slack, "{collider:?}");
        assert_eq!(holds(vec3(0.0, 0.6, 0.0)), collider != Collider::Hulls);
    }
}

#[test]
fn a_hull_is_convex_closed_and_within_unitys_limit() {
    let mut random = Random::new(0, 0);
    let ball: Vec<Vec3> =
        (0..3000).map(|_| vec3(random.gaussian(), random.gaussian(), random.gaussian()).normalize()).collect();
    let hull = hull::around(&ball).unwrap();
    assert_eq!((hull.triangles.len(), Inspection::of(&hull).flaw), (254, None));
    assert!(hull.positions.iter().all(|&vertex| excess(&hull, vertex) < 1e-5));
    assert!(ball.iter().all(|&point| excess(&hull, point) < 0.04));
    assert_eq!(hull::around(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]), None);
}

#[test]
fn each_frame_keeps_a_lopsided_shape_unmirrored() {
    // Three arms from one corner: the longest to the shape's own left, then up, then forward.
    let arms = cells(|cell| {
        [vec3(16.0, 2.0, 2.0), vec3(2.0, 10.0, 2.0), vec3(2.0, 2.0, 6.0)]
            .iter()
            .any(|arm| cell.as_vec3().cmplt(*arm).all())
    });
    let model = finish(arms, Request::new("").collider(Collider::Hull).tangents(true).lightmap_uvs(true)).unwrap();
    // Left, up and forward; units a metre; and whether the cross product of a triangle's edges points outwards.
    let conventions = [
        (Frame::Gltf, [Vec3::X, Vec3::Y, Vec3::Z], 1.0, true),
        (Frame::Unity, [Vec3::NEG_X, Vec3::Y, Vec3::Z], 1.0, true),
        (Frame::Unreal, [Vec3::NEG_Y, Vec3::Z, Vec3::X], 100.0, false),
        (Frame::Godot, [Vec3::X, Vec3::Y, Vec3::Z], 1.0, false),
        (Frame::Bevy, [Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z], 1.0, true),
    ];
    for (frame, directions, units, outwards) in conventions {
        let turned = model.in_frame(frame);
        let (surface, mesh) = (turned.surface(0), &turned.lods[0].mesh);
        let (bounds, (volume, centre)) = (surface.bounds(), mass(&surface));
        for (direction, length) in directions.into_iter().zip([2.0, 1.25, 0.75]) {
            assert_eq!(bounds.size().dot(direction).abs(), length * units, "{frame:?}");
            assert!((centre - bounds.centre()).dot(direction) < -0.1 * units, "{frame:?}");
        }
        assert_eq!(Bounds::of(turned.bounds.map(Vec3::from)), bounds);
        assert!(
            centre.abs_diff_eq(turned.centre_of_mass.into(), 1e-4 * units)
                && (volume.abs() / turned.volume - 1.0).abs() < 1e-4
        );
        let agrees = surface.area_normal(0).dot(mesh.normals[mesh.indices[0] as usize].into()) > 0.0;
        assert_eq!([volume > 0.0, agrees, mass(&solid(&turned.hulls[0])).0 > 0.0], [outwards; 3], "{frame:?}");
        let bitangent = |mesh: &crate::Mesh| {
            Vec3::from(mesh.normals[0]).cross(Vec3::from_slice(&mesh.tangents[0])) * mesh.tangents[0][3]
        };
        assert!(
            Vec3::from(directions.map(|d| bitangent(mesh).dot(d))).abs_diff_eq(bitangent(&model.lods[0].mesh), 1e-6)
        );
        assert_eq!(mesh.lightmap_uvs == model.lods[0].mesh.lightmap_uvs, frame != Frame::Unity);
    }
}
