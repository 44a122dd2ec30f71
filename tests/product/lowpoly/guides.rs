use crate::{generate, source, surface};
use glam::{Vec3, vec3};
use propsmith::geometry::{DepthImage, Inspection, TriangleMesh, deviation};
use propsmith::lowpoly::{Guide, Picture, Voxels};
use propsmith::{Context, Prop, Request, Up};
use propsmith_eval::{CloudDistances, Specimen};

fn chamfer(a: &Prop, b: &Prop) -> f32 {
    let [a, b] = [a, b].map(|prop| Specimen::of(&surface(prop)).unwrap());
    CloudDistances::between(&a, &b).chamfer
}

/// Boxes between pairs of corners.
fn boxes(corners: &[(Vec3, Vec3)]) -> TriangleMesh {
    let mut mesh = TriangleMesh::default();
    for &(min, max) in corners {
        let hull = propsmith::geometry::convex_hull(&propsmith::geometry::Bounds { min, max }.corners(), 8).unwrap();
        mesh.triangles
            .extend(hull.triangles.iter().map(|face| face.map(|vertex| vertex + mesh.positions.len() as u32)));
        mesh.positions.extend(hull.positions);
    }
    mesh.colours = vec![[150, 90, 50]; mesh.triangles.len()];
    mesh
}

fn picture_of(prop: &Prop) -> Picture {
    let mesh = surface(prop);
    let image = DepthImage::render(&mesh, vec3(0.5, 0.3, 0.8).normalize(), 150);
    let shade = |(height, &face): (&f32, &u32)| {
        let light = 0.7 + 0.3 * mesh.area_normal(face as usize).normalize().y;
        let [red, green, blue] = mesh.colours[face as usize].map(|channel| (f32::from(channel) * light) as u8);
        [red, green, blue, 255 * u8::from(height.is_finite())]
    };
    Picture::new(150, 150, &Vec::from_iter(image.heights.iter().zip(&image.faces).flat_map(shade))).unwrap()
}

#[test]
fn voxels_and_pictures_bring_a_prop_nearer_to_their_subject() {
    let (context, mut totals) = (Context::new().unwrap(), Vec3::ZERO);
    for (class, seed) in
        ["chair", "table", "lamp", "cabinet", "vase"].into_iter().flat_map(|class| [(class, 1), (class, 2)])
    {
        let target = generate(&context, Request::new(class).seed(seed));
        let [voxels, picture] = [Voxels::of_mesh(&source(&surface(&target))).into(), picture_of(&target).into()];
        let requests = [Request::lowpoly(""), Request::lowpoly_from(&voxels), Request::lowpoly_from(&picture)];
        totals +=
            Vec3::from(requests.map(|request| chamfer(&generate(&context, request.class(class).seed(seed)), &target)));
    }
    assert!(totals.y < 0.5 * totals.x && totals.z < 0.75 * totals.x, "{totals}");
}

#[test]
fn a_rebuilt_mesh_takes_its_size_place_axes_and_colour() {
    let context = Context::new().unwrap();
    let mut mesh = surface(&generate(&context, Request::new("lamp").seed(1).size(50.0)));
    mesh.positions.iter_mut().for_each(|point| *point = vec3(point.x + 100.0, -point.z, point.y + 7.0));
    mesh.colours.fill([190, 60, 55]);
    let prop = generate(&context, Request::lowpoly_from(&Voxels::of_mesh(&source(&mesh).up(Up::Z)).into()));
    let [min, max] = prop.model().bounds.map(Vec3::from);
    assert!(
        (min.z - 7.0).abs() < 1e-3 && (max.z - 57.0).abs() < 1e-3 && (min.x + max.x - 200.0).abs() < 1e-2,
        "{min} {max}"
    );
    assert!(prop.model().palette.iter().all(|&[red, green, _]| red > green + 60), "{:?}", prop.model().palette);
}

#[test]
fn the_top_and_the_legs_of_a_table_keep_their_own_colours() {
    let leg = |(x, z): (f32, f32)| (vec3(x - 0.06, 0.0, z - 0.06), vec3(x + 0.06, 0.6, z + 0.06));
    let legs = [(0.6, 0.3), (-0.6, 0.3), (0.6, -0.3), (-0.6, -0.3)].map(leg);
    let mut table = boxes(&[&legs[..], &[(vec3(-0.7, 0.6, -0.4), vec3(0.7, 0.7, 0.4))]].concat());
    table.colours[48..].fill([20, 140, 230]);
    let request = Request::lowpoly_from(&Voxels::of_mesh(&source(&table)).into()).class("table");
    let mesh = surface(&generate(&Context::new().unwrap(), request));
    let height = |face: &usize| (mesh.corners(*face).into_iter().sum::<Vec3>().y * 1000.0) as i32;
    let (lowest, highest) =
        ((0..mesh.triangles.len()).min_by_key(height), (0..mesh.triangles.len()).max_by_key(height));
    assert_eq!([lowest, highest].map(|face| mesh.colours[face.unwrap()]), [[150, 90, 50], [20, 140, 230]]);
}

#[test]
fn given_vertices_get_faces_and_stay_where_they_are() {
    let context = Context::new().unwrap();
    let corners = boxes(&[(vec3(3.0, 1.0, -2.0), vec3(4.5, 1.25, 0.0))]);
    let mut points: Vec<[f32; 3]> = corners.positions.repeat(3).into_iter().map(Into::into).collect();
    let prop = generate(&context, Request::lowpoly_from(&Guide::vertices(&points, Up::Y).unwrap()));
    assert_eq!(prop.mesh().polygon_sizes, [4; 6]);
    assert!(deviation(&corners, &surface(&prop)) < 1e-5 && (prop.model().volume - 0.75).abs() < 1e-4);
    points.reverse();
    assert!(generate(&context, Request::lowpoly_from(&Guide::vertices(&points, Up::Y).unwrap())).mesh() == prop.mesh());
}

#[test]
fn four_legs_get_a_top_and_an_open_box_gets_a_lid() {
    let context = Context::new().unwrap();
    let leg = |(x, z): (f32, f32)| (vec3(x - 0.04, 0.0, z - 0.04), vec3(x + 0.04, 0.6, z + 0.04));
    let legs = boxes(&[(0.6, 0.3), (-0.6, 0.3), (0.6, -0.3), (-0.6, -0.3)].map(leg));
    let table = generate(&context, Request::lowpoly_from(&Guide::partial(&source(&legs)).unwrap()).class("table"));
    assert!(deviation(&legs, &surface(&table)) < 1e-5 && table.model().palette.contains(&[150, 90, 50]));
    assert!(table.model().bounds[1][1] > 0.6 && table.mesh().polygon_sizes.len() >= 30);

    let whole = boxes(&[(vec3(-0.375, 0.0, -0.25), vec3(0.375, 0.5, 0.25))]);
    let mut open = whole.clone();
    open.triangles.retain(|face| face.iter().any(|&vertex| whole.positions[vertex as usize].y == 0.0));
    open.colours.truncate(10);
    let closed = generate(&context, Request::lowpoly_from(&Guide::partial(&source(&open)).unwrap()).class("crate"));
    assert!(deviation(&whole, &surface(&closed)) < 1e-5);
    assert!(super::stored(&closed).parts().iter().all(|part| Inspection::of(&part.triangulated()).flaw.is_none()));
}

#[test]
fn overlapping_parts_count_once_in_the_volume() {
    let parts =
        boxes(&[(vec3(-0.5, 0.0, -0.5), vec3(0.5, 0.6, 0.5)), (vec3(-0.25, 0.2, -0.25), vec3(0.25, 1.0, 0.25))]);
    let request = Request::lowpoly_from(&Guide::partial(&source(&parts)).unwrap());
    let context = Context::new().unwrap();
    let unchanged = (0..50)
        .map(|seed| generate(&context, request.clone().seed(seed)))
        .find(|prop| prop.mesh().polygon_sizes.len() == 12);
    let prop = unchanged.expect("some draw adds nothing");
    assert!(
        (prop.model().volume - 0.7).abs() < 0.01 && (prop.model().centre_of_mass[1] - 0.371).abs() < 0.01,
        "{:?}",
        prop.model().volume
    );
}

#[test]
fn unusable_guides_name_the_cause_and_the_limit() {
    let context = Context::new().unwrap();
    let partial = |min: Vec3, max: Vec3, size: f32| {
        let guide = Guide::partial(&source(&boxes(&[(min, max)])))?;
        context.generate(&Request::lowpoly_from(&guide).size(size)).map(drop)
    };
    let grid =
        |count: usize| Vec::from_iter((0..count).map(|at| [at % 7, at / 7 % 7, at / 49].map(|step| step as f32)));
    let cases = [
        (Picture::new(9, 9, &[255; 324]).map(drop), "blank: nothing of 8 pixels"),
        (Picture::new(9, 9, &[0; 324]).map(drop), "blank"),
        (Picture::new(9, 9, &[0; 12]).map(drop), "no picture of 9 x 9"),
        (Picture::new(1 << 20, 1 << 20, &[]).map(drop), "the limit is 134217728"),
        (Picture::from_bytes(b"GIF89a").map(drop), "no readable PNG or JPEG"),
        (Voxels::new([2, 2, 2], &[0; 8], &[]).map(drop), "grid is empty"),
        (Voxels::new([2, 2, 2], &[1; 7], &[]).map(drop), "has 8 cells, not 7"),
        (Voxels::new([1, 1, 1], &[5], &[[0; 3]]).map(drop), "colour 5"),
        (Guide::vertices(&grid(257), Up::Y).map(drop), "257 distinct vertices, and the limit is 256"),
        (Guide::vertices(&grid(3), Up::Y).map(drop), "a solid needs 4"),
        (Guide::vertices(&grid(49), Up::Y).map(drop), "one plane"),
        (Guide::vertices(&[[f32::NAN; 3]; 4], Up::Y).map(drop), "NaN"),
        (partial(Vec3::NEG_ONE, Vec3::ONE, 2.0), "below the floor"),
        (partial(Vec3::ZERO, Vec3::ONE, 1.0), "needs a size of 2"),
        (partial(Vec3::ZERO, Vec3::ONE, 100.0), "only 1 long"),
    ];
    for (result, cause) in cases {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
