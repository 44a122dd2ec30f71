use crate::harness::Fill::Real;
use crate::harness::{check, dot, everywhere, squared_distance};
use propsmith_kernels::{Builder, Grid};
use std::f64::consts::TAU;

/// A box narrower than the inputs' range, so that points wrap around.
pub const CUBE: Grid = Grid { origin: [-0.8; 3], spacing: 0.1, size: [16; 3] };

/// The trilinear weight of a node of [`CUBE`] at a point.
pub fn node_weight(node: usize, point: &[f64]) -> f64 {
    let tent = |(index, coordinate): (usize, &f64)| {
        let along = (coordinate - f64::from(CUBE.origin[0])) / f64::from(CUBE.spacing);
        (1.0 - ((along - index as f64 + 8.0).rem_euclid(16.0) - 8.0).abs()).max(0.0)
    };
    [node / 256, node / 16 % 16, node % 16].into_iter().zip(point).map(tent).product()
}

/// The transform by its definition, one axis at a time.
fn dft(mut values: Vec<[f64; 2]>, sides: [usize; 3], sign: f64) -> Vec<[f64; 2]> {
    for (size, stride) in sides.into_iter().zip([sides[1] * sides[2], sides[2], 1]) {
        let output = |at: usize| {
            let frequency = at / stride % size;
            (0..size).fold([0.0; 2], |[real, imaginary], place| {
                let [a, b] = values[at - frequency * stride + place * stride];
                let (sin, cos) = (sign * TAU * (frequency * place) as f64 / size as f64).sin_cos();
                [real + a * cos - b * sin, imaginary + a * sin + b * cos]
            })
        };
        values = (0..values.len()).map(output).collect();
    }
    values
}

#[test]
fn fft() {
    for (sides, inverse) in [([16, 16, 8], false), ([8, 64, 16], false), ([32; 3], true)] {
        check(
            [(sides.iter().product(), 2, Real)],
            2e-4,
            |b, [input]| b.fft(input, sides, inverse),
            |[input]| {
                dft(input.iter().map(|row| [row[0], row[1]]).collect(), sides, if inverse { 1.0 } else { -1.0 })
                    .concat()
            },
        );
    }
}

#[test]
fn area_weights() {
    for count in [1, 15, 333] {
        check(
            [(count, 6, Real)],
            1e-5,
            |b, [points]| b.area_weights(points, 0.7),
            |[points]| {
                let weighted = |point: &Vec<f64>| {
                    let nearness = |other: &Vec<f64>| (1.0 - squared_distance(point, other) / 0.49).max(0.0).powi(2);
                    let density: f64 =
                        points.iter().map(|other| nearness(other) * dot(&point[3..], &other[3..]).max(0.0)).sum();
                    (0..6).map(|c| point[c] / if c < 3 { 1.0 } else { density.max(1.0) }).collect::<Vec<_>>()
                };
                points.iter().flat_map(weighted).collect()
            },
        );
    }
}

#[test]
fn splat_solve_level_and_scale_follow_the_formulas() {
    check(
        [(67, 6, Real)],
        5e-3,
        |b, [points]| b.poisson(points, CUBE, 2.0),
        |[points]| {
            let divergence = |node: usize| {
                let flux = |p: &Vec<f64>, axis: usize, shift: f64| {
                    let shifted: Vec<f64> = (0..3).map(|a| p[a] + if a == axis { shift } else { 0.0 }).collect();
                    node_weight(node, &shifted) * p[3 + axis]
                };
                let terms =
                    points.iter().flat_map(|p| (0..3).map(move |axis| flux(p, axis, -0.05) - flux(p, axis, 0.05)));
                [terms.sum(), 0.0]
            };
            let spectrum = dft((0..4096).map(divergence).collect(), [16; 3], -1.0);
            let solve = |node: usize| {
                let k = [node / 256, node / 16 % 16, node % 16].map(|index| ((index + 8) % 16) as f64 - 8.0);
                let laplacian: f64 = k.iter().map(|k| 2.0 * (TAU * k / 16.0).cos() - 2.0).sum();
                let factor = if node == 0 { 0.0 } else { (-8.0 * dot(&k, &k) / 256.0).exp() / laplacian };
                spectrum[node].map(|part| part * factor)
            };
            let solution: Vec<f64> =
                dft((0..4096).map(solve).collect(), [16; 3], 1.0).iter().map(|value| value[0]).collect();
            let weights: Vec<f64> = points.iter().map(|point| dot(&point[3..], &point[3..]).sqrt()).collect();
            let sample = |point: &Vec<f64>| (0..4096).map(|node| node_weight(node, point) * solution[node]).sum();
            let level = dot(&weights, &points.iter().map(sample).collect::<Vec<_>>()) / weights.iter().sum::<f64>();
            solution.iter().map(|value| (value - level) * 0.5 / (solution[0] - level).abs()).collect()
        },
    );
}

/// 20,000 points of a Fibonacci spiral on a sphere of radius 0.3.
#[test]
fn a_sphere_comes_back_as_the_sphere() {
    const SIZE: usize = 128;
    let sphere = |facing: f64| {
        let point = |index: u32| {
            let z = 1.0 - f64::from(2 * index + 1) / 20_000.0;
            let (sin, cos) = (f64::from(index) * TAU * (1.5 - 1.25_f64.sqrt())).sin_cos();
            let normal = [cos * (1.0 - z * z).sqrt(), sin * (1.0 - z * z).sqrt(), z];
            [normal.map(|n| 0.5 + 0.3 * n), normal.map(|n| n * facing)].concat()
        };
        (0..20_000).flat_map(point).map(|value| (value as f32).to_bits()).collect()
    };
    let mut b = Builder::default();
    let points = b.input(20_000, 6).unwrap();
    let indicator =
        b.poisson(points, Grid { origin: [0.0; 3], spacing: 1.0 / SIZE as f32, size: [SIZE; 3] }, 2.0).unwrap();
    for (backend, outputs) in everywhere(b.finish(&[indicator]), &[sphere(1.0), sphere(-1.0)]) {
        let field = &outputs[0];
        assert!((field[0] - 0.5).abs() < 1e-6 && (outputs[1][0] + 0.5).abs() < 1e-6, "{backend}");
        let centre = field[(64 * SIZE + 64) * SIZE + 64];
        assert!((centre + 0.518).abs() < 0.02, "{backend}: the centre is {centre}");
        let mut volume = 0.0;
        for at in (0..field.len() - 1).filter(|&at| (field[at] < 0.0) != (field[at + 1] < 0.0)) {
            let z = (at % SIZE) as f64 + f64::from(field[at] / (field[at] - field[at + 1]));
            let crossing = [(at / SIZE / SIZE) as f64, (at / SIZE % SIZE) as f64, z].map(|node| node / SIZE as f64);
            let radius = squared_distance(&crossing, &[0.5; 3]).sqrt();
            assert!((radius - 0.3).abs() < 4e-4, "{backend}: a vertex is at radius {radius}");
            volume -= f64::from(field[at].signum()) * crossing[2] / (SIZE * SIZE) as f64;
        }
        assert!((volume - 0.1131).abs() < 2e-4, "{backend}: the volume is {volume}");
    }
}
