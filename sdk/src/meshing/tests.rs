use super::*;
use crate::Request;
use crate::finishing::Raw;
use crate::finishing::tests::finish;
use crate::geometry::{Flaw, Inspection};
use crate::jobs::complete;
use propsmith_kernels::Grid;
use propsmith_kernels::cpu::Isa;
use propsmith_kernels::noise::Random;

const SPACING: f32 = 0.0625;

fn cpu() -> Cpu {
    Cpu { isa: Isa::best(), threads: 2 }
}

fn grid(half: bool) -> Grid {
    let start = SPACING / 2.0 - 1.0;
    let (x, width) = if half { (SPACING / 2.0, 16) } else { (start, 32) };
    Grid { origin: [x, start, start], spacing: SPACING, size: [width, 32, 32] }
}

fn net_of(half: bool, mut distance: impl FnMut(Vec3) -> f32) -> Net {
    let grid = grid(half);
    let field: Vec<f32> =
        (0..grid.nodes()).map(|at| distance(grid.position([at / 1024, at / 32 % 32, at % 32]).into())).collect();
    complete(Net::extract(&Occupancy::new(&field, grid, half), &field))
}

fn ball(centre: Vec3, radius: f32) -> impl Fn(Vec3) -> f32 {
    move |point| point.distance(centre) - radius
}

#[test]
fn noise_gives_a_closed_manifold() {
    for (seed, bias) in [(0, -0.6), (1, 0.0), (2, 0.6)] {
        let mut random = Random::new(seed, 0);
        let net = net_of(false, |_| random.range(-1.0, 1.0) + bias);
        let mut edges: Vec<_> =
            net.quads.iter().flat_map(|quad| (0..4).map(|side| (quad[side], quad[(side + 1) % 4]))).collect();
        edges.sort_unstable();
        assert!(edges.len() > 10_000 && edges.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(edges.iter().all(|&(from, to)| edges.binary_search(&(to, from)).is_ok()));
    }
}

#[test]
fn crumbs_and_cavities_go_but_count_against_wholeness() {
    let (body, cavity, crumb) = (ball(Vec3::ZERO, 0.8), ball(Vec3::ZERO, 0.3), ball(Vec3::splat(0.78), 0.05));
    let mut net = net_of(false, |point| body(point).max(-cavity(point)).min(crumb(point)));
    let wholeness = net.drop_crumbs_and_cavities(0.01).unwrap();
    assert!((ONE_PIECE..1.0).contains(&wholeness));
    assert_eq!(net.quads.len(), net_of(false, &body).quads.len());
    assert_eq!(net_of(true, ball(Vec3::X * 0.5, 0.3)).drop_crumbs_and_cavities(0.01), Some(0.5));
    assert_eq!(net_of(true, |_| 1.0).drop_crumbs_and_cavities(0.01), None);
}

#[test]
fn a_rippled_two_tone_box_comes_out_flat_sharp_and_in_two_colours() {
    let reach = Vec3::new(0.61, 0.43, 0.52);
    let distance = |point: Vec3| (point.abs() - reach).max_element() + 0.006 * (9.0 * point.element_sum()).sin();
    let sample = |&point: &Vec3| {
        let axis = (point.abs() - reach).max_position();
        let normal = Vec3::AXES[axis] * point[axis].signum();
        let colour = [(point.y * 20.0).clamp(-0.6, 0.6), 0.0, 0.0];
        SurfaceSample { distance: distance(point), normal: normal.into(), colour, anchor_gap: 0.0 }
    };
    for half in [false, true] {
        let net = net_of(half, distance);
        let mesh = complete(shape(cpu(), &net, &net.crossings.iter().map(sample).collect::<Vec<_>>()));
        let model = finish(Raw::standard(mesh, half), Request::new("box").triangles(200).size(2.0 * reach.x)).unwrap();
        let mesh = model.surface(0);
        assert_eq!(Inspection::of(&mesh).flaw, None::<Flaw>);
        assert!(mesh.bounds().size().abs_diff_eq(2.0 * reach, 0.012), "{:?}", mesh.bounds());
        let normals = || (0..mesh.triangles.len()).map(|face| mesh.area_normal(face));
        let upright: f32 =
            normals().filter(|normal| normal.normalize().abs().max_element() > 0.9995).map(Vec3::length).sum();
        assert!(upright > 0.97 * normals().map(Vec3::length).sum::<f32>());
        assert_eq!(mesh.colours.iter().collect::<std::collections::BTreeSet<_>>().len(), 2);
    }
}

#[test]
fn lines_longer_than_a_word_give_a_closed_manifold() {
    let (grid, mut random) = (Grid { origin: [0.0; 3], spacing: 1.0, size: [8, 8, 256] }, Random::new(3, 0));
    for _ in 0..20 {
        let field: Vec<f32> = (0..grid.nodes()).map(|_| random.range(-1.0, 2.0)).collect();
        let net = complete(Net::extract(&Occupancy::new(&field, grid, false), &field));
        let neighbours = net.neighbours(cpu());
        assert!(net.crossings.iter().any(|crossing| (127.1..127.9).contains(&crossing.z)));
        assert!(
            (0..).zip(&neighbours).all(|(quad, others)| others.iter().all(|&o| neighbours[o as usize].contains(&quad)))
        );
    }
}
