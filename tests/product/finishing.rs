use crate::f_score;
use glam::{Vec2, Vec3};
use propsmith::geometry::{Inspection, deviation};
use propsmith::{Collider, Context, Request};

#[test]
fn the_budget_is_a_ceiling_and_never_changes_which_prop_a_seed_gives() {
    let context = Context::new().unwrap();
    for class in ["table", "vase", "rock"] {
        let generate = |triangles| context.generate(&Request::new(class).seed(3).triangles(triangles)).unwrap();
        let (coarse, fine) = (generate(501), generate(100_000));
        assert_eq!(coarse.redraws(), fine.redraws());
        let (coarse, fine) = (coarse.model().surface(0), fine.model().surface(0));
        assert!(coarse.triangles.len() <= 501 && fine.triangles.len() > 2000, "{class}");
        assert!(Inspection::of(&coarse).flaw.is_none() && Inspection::of(&fine).flaw.is_none(), "{class}");
        assert!(f_score(&coarse, &fine) > 0.93, "{class}");
    }
}

#[test]
fn every_level_is_sound_smaller_and_within_its_stated_error() {
    let context = Context::new().unwrap();
    let requests: Vec<_> = crate::requests(&context, 1).into_iter().map(|request| request.lods(8).size(1.0)).collect();
    for (request, prop) in requests.iter().zip(context.generate_many(&requests)) {
        let prop = prop.unwrap();
        let (model, first) = (prop.model(), prop.model().surface(0));
        assert!(model.lods.len() >= 2 && model.lods[0].error == 0.0, "{request:?}");
        for (level, pair) in (1..).zip(model.lods.windows(2)) {
            let surface = model.surface(level);
            assert_eq!(Inspection::of(&surface).flaw, None, "{request:?}");
            assert!(4 * pair[1].mesh.indices.len() <= 3 * pair[0].mesh.indices.len(), "{request:?}");
            assert!(deviation(&first, &surface) <= pair[1].error + 1e-5 && pair[1].error < 0.08, "{request:?}");
        }
    }
}

#[test]
fn hulls_are_sound_and_leave_room_under_a_table() {
    let context = Context::new().unwrap();
    let requests: Vec<_> = (0..4).map(|seed| Request::new("table").seed(seed).collider(Collider::Hulls)).collect();
    for prop in context.generate_many(&requests) {
        let prop = prop.unwrap();
        let (model, mut filled) = (prop.model(), 0.0);
        for hull in &model.hulls {
            let corners = hull
                .indices
                .as_chunks::<3>()
                .0
                .iter()
                .map(|face| face.map(|at| Vec3::from(hull.positions[at as usize])));
            assert!((4..=255).contains(&corners.len()) && corners.len() == 2 * hull.positions.len() - 4);
            filled += corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f32>();
        }
        let room = (Vec3::from(model.bounds[1]) - Vec3::from(model.bounds[0])).element_product() - model.volume;
        assert!(filled > 0.98 * model.volume && filled - model.volume < 0.15 * room);
    }
}

#[test]
fn lightmap_triangles_do_not_overlap_and_tangents_lie_in_the_surface() {
    const TEXELS: usize = 512;
    let prop = Context::new().unwrap().generate(&Request::new("chair").lightmap_uvs(true).tangents(true)).unwrap();
    let mesh = prop.mesh();
    let mut covered = vec![false; TEXELS * TEXELS];
    for face in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = face.map(|vertex| Vec2::from(mesh.lightmap_uvs[vertex as usize]) * TEXELS as f32);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        assert!(low.min_element() >= 1.0 && high.max_element() <= TEXELS as f32 - 1.0);
        for (x, y) in
            (low.x as usize..=high.x as usize).flat_map(|x| (low.y as usize..=high.y as usize).map(move |y| (x, y)))
        {
            let centre = Vec2::new(x as f32, y as f32) + 0.5;
            let sides = Vec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(centre - from)));
            if sides.min_element() > 1e-3 || sides.max_element() < -1e-3 {
                assert!(!std::mem::replace(&mut covered[y * TEXELS + x], true), "two triangles cover texel {x}, {y}");
            }
        }
    }
    assert!(covered.iter().filter(|&&covered| covered).count() > covered.len() / 4);
    assert_eq!(mesh.tangents.len(), mesh.normals.len());
    for (tangent, &normal) in mesh.tangents.iter().zip(&mesh.normals) {
        assert!(Vec3::from_slice(tangent).is_normalized() && Vec3::from_slice(tangent).dot(normal.into()).abs() < 1e-5);
    }
}
