use crate::{f_score, surface};
use glam::Vec3;
use propsmith::geometry::Inspection;
use propsmith::{Context, Error, Options, Pack, Request, Sampler};
use std::collections::HashSet;

#[test]
fn every_class_gives_sound_props_that_stand_on_the_ground() {
    const SEEDS: usize = 10;
    let context = Context::new().unwrap();
    let props = context.generate_many(&crate::requests(&context, SEEDS as u64));
    for (class, props) in context.pack().classes().iter().zip(props.chunks(SEEDS)) {
        let mut whole = 0;
        for (seed, prop) in props.iter().enumerate() {
            let (mesh, name) = (surface(prop.as_ref().unwrap()), format!("{} {seed}", class.name));
            let (inspection, bounds) = (Inspection::of(&mesh), mesh.bounds());
            assert_eq!(inspection.flaw, None, "{name}");
            whole += usize::from(inspection.largest_part >= 0.99);
            assert!(mesh.triangles.len() <= 2000, "{name}");
            assert!((bounds.size().max_element() / class.metres - 1.0).abs() < 1e-5, "{name}");
            assert!(bounds.min.y == 0.0 && bounds.centre().with_y(0.0).length() < 1e-5, "{name}");
            let bits = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
            let vertices: HashSet<_> = mesh.positions.iter().copied().map(bits).collect();
            let is_symmetric = mesh.positions.iter().all(|point| vertices.contains(&bits(point.with_x(-point.x))));
            assert_eq!(is_symmetric, class.symmetric, "{name}");
        }
        assert!(10 * whole >= 9 * SEEDS, "only {whole} props of class {} are one piece", class.name);
    }
}

#[test]
fn seeds_give_different_props() {
    let context = Context::new().unwrap();
    let [first, second, far] =
        [0, 1, 1 << 32].map(|seed| surface(&context.generate(&Request::new("chair").seed(seed)).unwrap()));
    assert!(f_score(&first, &second) < 0.9 && f_score(&first, &far) < 0.9);
}

#[test]
fn the_size_scales_the_mesh_and_its_control_points() {
    let context = Context::new().unwrap();
    let [small, large] = [0.5, 2.0].map(|metres| context.generate(&Request::new("lamp").size(metres)).unwrap());
    let scaled = |points: &[[f32; 3]]| points.iter().map(|point| point.map(|value| 4.0 * value)).collect::<Vec<_>>();
    assert_eq!(scaled(&small.mesh().positions), large.mesh().positions);
    assert_eq!(scaled(small.control_points()), large.control_points());
    let bounds = surface(&large).bounds();
    assert!(
        large
            .control_points()
            .iter()
            .all(|&point| Vec3::from(point).clamp(bounds.min, bounds.max).distance(point.into()) < 0.1)
    );
}

#[test]
fn the_papers_sampler_gives_a_sound_prop() {
    let prop = Context::new().unwrap().generate(&Request::new("barrel").sampler(Sampler::Ancestral)).unwrap();
    assert_eq!(Inspection::of(&surface(&prop)).flaw, None);
}

#[test]
fn a_bad_request_names_its_fault_and_spares_its_batch() {
    let chair = || Request::new("chair");
    let requests = [Request::new("Chair"), chair().steps(0), chair().triangles(11), chair().size(f32::NAN), chair()];
    let results = Context::new().unwrap().generate_many(&requests);
    let messages: Vec<String> = results[..4].iter().map(|result| result.as_ref().unwrap_err().to_string()).collect();
    assert!(messages[0].starts_with("unknown class \"Chair\"; the classes are airplane, barrel, "));
    assert_eq!(messages[1], "steps must be from 1 to 1000, not 0");
    assert_eq!(messages[2], "triangles must be from 12 to 1000000, not 11");
    assert_eq!(messages[3], "size must be from 0.001 to 10000, not NaN");
    assert!(results[4].is_ok());
    let too_many = Context::with_pack(Pack::builtin().unwrap(), Options::default().threads(257));
    assert!(matches!(too_many, Err(Error::InvalidOption(_))));
}

#[test]
fn the_builtin_pack_fits_a_crate_and_carries_its_credits() {
    assert!(include_bytes!("../../sdk/packs/slide/slide.safetensors").len() <= 10_000_000);
    assert!(Pack::builtin().unwrap().credits().lines().eq(include_str!("../../sdk/packs/slide/CREDITS.md").lines()));
}
