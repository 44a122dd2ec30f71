//! Each measure on shapes and sets whose answers can be worked out by hand.

use glam::{Quat, Vec3, vec3};
use propsmith::SourceMesh;
use propsmith::geometry::{Bounds, TriangleMesh};
use propsmith_eval::*;

const QUADS: [[u32; 4]; 6] = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn cuboid(sides: Vec3) -> TriangleMesh {
    let triangles = QUADS.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    TriangleMesh { positions: Bounds { min: Vec3::ZERO, max: sides }.corners().into(), triangles, colours: Vec::new() }
}

fn slab(height: f32) -> Specimen {
    Specimen::of(&cuboid(vec3(1.0, height, 1.0))).unwrap()
}

fn turned_cube() -> Specimen {
    let mut mesh = cuboid(Vec3::ONE);
    mesh.positions.iter_mut().for_each(|point| *point = Quat::from_rotation_y(0.5) * *point);
    Specimen::of(&mesh).unwrap()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn f_scores() {
    assert_eq!(f_score(&slab(1.0), &Specimen::of(&cuboid(Vec3::splat(7.0))).unwrap()), 1.0);
    assert_eq!(f_score(&slab(0.5), &slab(0.51)), 1.0);
    // Only the sides coincide: 2.08 of an area of 4, and 2.08 of 6.
    assert_near(f_score(&slab(0.5), &slab(1.0)), 0.416, 0.02);
}

#[test]
fn a_spike_shifts_a_centred_shape_but_not_one_in_place() {
    let cube = cuboid(Vec3::splat(3.0));
    let mut spiked = cube.clone();
    spiked.positions.push(Vec3::splat(3.3));
    spiked.positions.push(vec3(3.3, 3.3, 3.299));
    spiked.triangles.push([7, 8, 9]);
    let (reference, shape) = (Specimen::of(&cube).unwrap(), Specimen::of(&spiked).unwrap());
    // Only the three faces that are far from the spike still lie on the cube's.
    assert_near(f_score(&reference, &shape), 0.48, 0.04);
    assert_near(f_score(&reference, &shape.within(spiked.bounds(), cube.bounds())), 1.0, 0.002);
}

#[test]
fn cloud_distances() {
    // Between a flat square and a slab 0.2 thick, where the gaps between samples add about 0.0005.
    let (sheet, slab) = (slab(1e-4), slab(0.2));
    let (from_sheet, from_slab) = (0.01 * 0.64 + 0.4 * 0.01 / 3.0 * 0.86, (2.0 * 0.01 + 0.8 * 0.01 / 3.0) / 2.8);
    let CloudDistances { chamfer, normal } = CloudDistances::between(&sheet, &slab);
    assert_near(chamfer, from_sheet + from_slab + 0.0005, 0.0006);
    // The slab's sides, and the rim of the sheet that is nearer to them, stand at right angles.
    assert_near(normal, 0.8 / 2.8 + 0.36, 0.05);
    assert_eq!([earth_movers(&slab, &slab), CloudDistances::between(&slab, &slab).chamfer], [0.0; 2]);
    // Moving everything costs at least the squared heights, and the samples' unevenness besides.
    assert!((from_slab..from_slab + 0.015).contains(&earth_movers(&sheet, &slab)));
}

#[test]
fn set_scores_of_points_on_a_line() {
    let distances = Distances::among(&[0.0_f32, 1.0, 10.0, 3.0, 10.5, 20.0], |a, b| (a - b).abs());
    let scores = distances.scores(&[0, 1, 2], &[3, 4, 5]);
    assert_eq!(scores, SetScores { nna: 0.5, mmd: 12.5 / 3.0, coverage: 2.0 / 3.0 });
    assert_eq!(distances.spread(&[0, 1, 2]), 11.0 / 3.0);
}

#[test]
fn only_the_top_and_bottom_of_a_turned_cube_are_upright() {
    assert_eq!(slab(0.3).upright_share(), 1.0);
    assert_near(turned_cube().upright_share(), 1.0 / 3.0, 0.03);
}

#[test]
fn a_stretched_shape_is_a_near_copy_and_a_turned_one_is_not() {
    let cube = Outline::of(&slab(1.0));
    assert!(Outline::of(&slab(0.3)).is_near_copy_of(&cube) && !Outline::of(&turned_cube()).is_near_copy_of(&cube));
}

#[test]
fn colour_errors_of_a_half_black_cube_against_a_white_one() {
    let painted = |colours| Specimen::of(&TriangleMesh { colours, ..cuboid(Vec3::ONE) }).unwrap();
    let [copied, flat] = colour_errors(&painted([[[0; 3]; 6], [[255; 3]; 6]].concat()), &painted(vec![[255; 3]; 12]));
    assert_near(copied, 3_f32.sqrt() / 2.0, 0.04);
    assert_near(flat, 3_f32.sqrt() / 2.0, 0.01);
}

#[test]
fn a_cube_of_triangles_has_eighteen_edges_and_a_set_matches_itself() {
    let member = |height: f32| {
        let mesh = cuboid(vec3(3.0, height, 3.0));
        let source =
            SourceMesh::new(bytemuck::cast_slice(&mesh.positions), mesh.triangles.as_flattened(), &[]).unwrap();
        (height.to_string(), Specimen::of(&mesh).unwrap(), Statistics::of(&source))
    };
    let set = [3.0, 2.0, 1.0].map(member);
    let expected = [1.0, 1.0, 8.0, 12.0, 4.5, 0.5, (12.0 + 6.0 * 2_f32.sqrt()) / 18.0];
    set[0].2.named().into_iter().zip(expected).for_each(|((_, found), expected)| assert_near(found, expected, 1e-6));
    let report = Report::of(&set, &set, &[Outline::of(&turned_cube())]);
    assert_eq!(
        (report.f_score, report.crispness, report.variety, report.near_copies),
        (Some(1.0), 1.0, 1.0, Some([0.0; 2]))
    );
    assert_eq!([report.chamfer, report.earth_movers], [SetScores { nna: 0.0, mmd: 0.0, coverage: 1.0 }; 2]);
}
