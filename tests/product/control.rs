//! Editing, blending, combining and generating on given points. `survey control` measures them at length.

use crate::{f_score, generate, surface};
use glam::{Vec3, Vec4, vec3};
use propsmith::geometry::{Inspection, share_near};
use propsmith::{Context, Edit, Part, Prop, Quality, Regenerate, Request};

fn pair(context: &Context, class: &str) -> [Prop; 2] {
    [0, 1].map(|seed| generate(context, Request::new(class).seed(seed).size(1.0)))
}

fn points(prop: &Prop) -> &[Vec3] {
    bytemuck::cast_slice(prop.control_points())
}

fn those(prop: &Prop, wanted: impl Fn(Vec3) -> bool) -> Vec<usize> {
    (0..points(prop).len()).filter(|&point| wanted(points(prop)[point])).collect()
}

/// The share of one prop's wanted vertices that lie on another's surface.
fn kept(before: &Prop, after: &Prop, wanted: impl Fn(&Vec3) -> bool) -> f32 {
    share_near(&surface(before).positions.into_iter().filter(wanted).collect::<Vec<_>>(), &surface(after), 0.01)
}

#[test]
fn operations_that_change_nothing_give_the_source_exactly() {
    let context = Context::new().unwrap();
    for [a, b] in [pair(&context, "chair"), pair(&context, "tree")] {
        let requests = [
            Request::edit(&a, Edit::default()),
            Request::edit(&a, Edit::default().shift(4, [0.0; 3]).stretch([1.0; 3])),
            Request::blend(&a, &b, 0.0),
            Request::blend(&b, &a, 1.0),
            Request::vary(&a, 0.0),
        ];
        assert!(context.generate_many(&requests).into_iter().all(|prop| prop.unwrap().model() == a.model()));
    }
}

#[test]
fn raising_a_chairs_back_leaves_its_legs_alone() {
    let context = Context::new().unwrap();
    let [chair, _] = pair(&context, "chair");
    let top = those(&chair, |point| point.y > 0.75 && point.x >= 0.0);
    let edit = top.iter().fold(Edit::default(), |edit, &point| edit.shift(point, [0.0, 0.1, 0.0]));
    for (regenerate, quality) in [
        (Regenerate::None, Quality::Standard),
        (Regenerate::Moved, Quality::Standard),
        (Regenerate::None, Quality::Draft),
    ] {
        let edited = generate(&context, Request::edit(&chair, edit.clone().regenerate(regenerate)).quality(quality));
        assert!(edited.model().bounds[1][1] > 1.07, "{regenerate:?}");
        assert!(quality == Quality::Draft || kept(&chair, &edited, |point| point.y < 0.35) > 0.97);
        assert_eq!(Inspection::of(&surface(&edited)).flaw, None);
    }
}

#[test]
fn an_edit_is_mirrored_unless_told_otherwise() {
    let context = Context::new().unwrap();
    let ([table, _], by) = (pair(&context, "table"), Vec3::new(0.05, 0.0, 0.02));
    let (twin, edit) = (points(&table).len() / 2, Edit::default().shift(0, by.into()));
    for (mirror, expected) in [(true, by.with_x(-by.x)), (false, Vec3::ZERO)] {
        let edited = generate(&context, Request::edit(&table, edit.clone().mirror(mirror)));
        let moved = |point: usize| points(&edited)[point] - points(&table)[point];
        assert!(moved(0).abs_diff_eq(by, 1e-5) && moved(twin).abs_diff_eq(expected, 1e-5));
    }
}

#[test]
fn stretching_and_fitting_fill_the_box_asked_for_and_never_leave_it() {
    let context = Context::new().unwrap();
    let ([table, _], factors) = (pair(&context, "table"), Vec3::new(1.6, 0.8, 1.0));
    let requests = [
        (Request::edit(&table, Edit::default().stretch(factors.into())), surface(&table).bounds().size() * factors),
        (Request::new("cabinet").fit([2.0, 0.7, 0.5]), Vec3::new(2.0, 0.7, 0.5)),
    ];
    for (request, sides) in requests {
        let bounds = surface(&generate(&context, request)).bounds();
        let filled = bounds.size() / sides;
        assert!(filled.max_element() < 1.0001 && filled.min_element() > 0.99, "{filled}");
        assert!(bounds.centre().with_y(bounds.min.y).length() < 1e-4);
    }
}

#[test]
fn seeds_give_different_props_on_one_skeleton_or_part_of_one() {
    let context = Context::new().unwrap();
    let [chair, _] = pair(&context, "chair");
    for given in [chair.control_points(), &chair.control_points()[..5]] {
        let props = [5, 6].map(|seed| generate(&context, Request::new("chair").seed(seed).points(given).size(1.0)));
        assert!(props[0].model() != props[1].model());
        let is_used = |prop: &Prop, point: Vec3| points(prop).iter().any(|own| own.distance(point) < 0.08);
        assert!(props.iter().all(|prop| given.iter().all(|&point| is_used(prop, point.into()))));
    }
}

#[test]
fn both_sides_of_a_prop_on_lopsided_points_have_the_same_colours() {
    let context = Context::new().unwrap();
    let [chest, _] = pair(&context, "crate");
    let lopsided =
        points(&chest).iter().map(|&point| point * if point.x < 0.0 { vec3(1.5, 0.7, 1.0) } else { Vec3::ONE });
    let request = Request::new("crate").points(&Vec::from_iter(lopsided.map(Vec3::into)));
    let gap = |seed: u64| {
        let mesh = surface(&generate(&context, request.clone().seed(seed)));
        let mut sides = [Vec4::ZERO; 2];
        for (face, colour) in mesh.colours.iter().enumerate() {
            let weighted = Vec3::from(colour.map(f32::from)).extend(1.0) * mesh.area_normal(face).length();
            sides[usize::from(mesh.corners(face).iter().sum::<Vec3>().x < 0.0)] += weighted;
        }
        (sides[0] / sides[0].w).distance(sides[1] / sides[1].w)
    };
    let gaps = Vec::from_iter((0..8).map(gap));
    assert!(gaps.iter().sum::<f32>() < 8.0 * 12.0, "{gaps:?}");
}

#[test]
fn a_blend_leaves_one_prop_for_the_other_and_may_be_local() {
    let context = Context::new().unwrap();
    let [a, b] = pair(&context, "chair");
    let [early, late] = [0.1, 0.9].map(|at| surface(&generate(&context, Request::blend(&a, &b, at))));
    assert!(f_score(&early, &surface(&a)) > f_score(&early, &surface(&b)) + 0.1);
    assert!(f_score(&late, &surface(&b)) > f_score(&late, &surface(&a)) + 0.1);
    let local = generate(&context, Request::blend_only(&a, &b, 1.0, &those(&a, |point| point.y > 0.7)));
    assert!(kept(&a, &local, |point| point.y < 0.3) > 0.95 && local.model() != a.model());
}

#[test]
fn a_combination_is_one_sound_piece_with_the_first_props_feet() {
    let context = Context::new().unwrap();
    let [a, b] = pair(&context, "chair");
    let by_plane = [Part::Slab { axis: 1, from: 0.0, to: 0.6 }, Part::Slab { axis: 1, from: 0.6, to: 1.0 }];
    let by_list = [Part::Points(those(&a, |point| point.y < 0.6)), Part::Points(those(&b, |point| point.y >= 0.6))];
    for parts in [by_plane, by_list] {
        let prop = generate(&context, Request::combine([&a, &b].into_iter().zip(parts)));
        let inspection = Inspection::of(&surface(&prop));
        assert!(inspection.flaw.is_none() && inspection.largest_part >= 0.99);
        assert!(kept(&a, &prop, |point| point.y < 0.25) > 0.85 && f_score(&surface(&a), &surface(&prop)) < 0.99);
    }
}

#[test]
fn tables_stay_whole_when_a_foot_is_dragged_or_unlike_legs_are_joined() {
    let context = Context::new().unwrap();
    let tables: Vec<_> = (1..14).map(|seed| generate(&context, Request::new("table").seed(seed).size(1.0))).collect();
    for [a, b] in tables.array_windows() {
        let foot = (0..points(a).len() / 2).min_by(|&i, &j| points(a)[i].y.total_cmp(&points(a)[j].y)).unwrap();
        // Inwards: a short leg that is dragged out from under the top has nothing left to join.
        let by = Vec3::new(0.0, 0.0, -0.1 * points(a)[foot].z.signum());
        let dragged = generate(&context, Request::edit(a, Edit::default().shift(foot, by.into())));
        assert!(points(&dragged)[foot].abs_diff_eq(points(a)[foot] + by, 1e-5));
        let far = those(a, |point| point.x > 0.0 && point.distance(points(a)[foot]) > 0.35);
        assert!(far.iter().all(|&point| points(&dragged)[point].abs_diff_eq(points(a)[point], 1e-5)));

        let parts = [(a, Part::Slab { axis: 1, from: 0.0, to: 0.4 }), (b, Part::Slab { axis: 1, from: 0.4, to: 1.0 })];
        // A redraw mends a leg by pulling its other points along, so the foot needs a near one.
        let has_neighbour = those(a, |point| point.distance(points(a)[foot]) < 0.25).len() > 1;
        for prop in has_neighbour.then_some(dragged).into_iter().chain([generate(&context, Request::combine(parts))]) {
            assert!(Inspection::of(&surface(&prop)).largest_part >= 0.99, "seed {}", a.settings().seed);
        }
    }
}

#[test]
fn a_bad_operation_names_its_fault() {
    let context = Context::new().unwrap();
    let [a, b] = pair(&context, "vase");
    let faults = [
        (Request::edit(&a, Edit::default().shift(48, [0.0; 3])), "a point's index must be from 0 to 47, not 48"),
        (Request::edit(&a, Edit::default().shift(0, [0.0, 30.0, 0.0])), "the length of a move"),
        (Request::edit(&a, Edit::default().stretch([1.0, -1.0, 1.0])), "a stretch must be from 0.2 to 5, not -1"),
        (Request::blend(&a, &b, 1.5), "a blend must be from 0 to 1"),
        (Request::blend_only(&a, &b, 0.5, &[]), "a list of points is empty"),
        (Request::combine([(&a, Part::Points(vec![0]))]), "the number of props to combine"),
        (Request::vary(&a, 0.5).fit([1.0; 3]), "only generating takes a box"),
        (Request::new("vase").points(&[[0.0, 90.0, 0.0]]), "point 0 lies outside"),
        (Request::new("vase").points(&[[1.0; 3]; 48]), "all lie in one place"),
    ];
    for (request, cause) in faults {
        let message = context.generate(&request).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
