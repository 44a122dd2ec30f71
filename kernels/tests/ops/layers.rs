use crate::harness::Fill::{Real, Whole};
use crate::harness::{by_distance, check, dot, everywhere, squared_distance};
use half::f16;
use propsmith_kernels::noise::Random;
use propsmith_kernels::{Activation, Builder, Weights};

#[test]
fn linear() {
    let narrow = [(1, 1, 1), (2, 3, 15), (5, 27, 16), (7, 20, 17), (13, 64, 61), (24, 192, 96), (205, 33, 130)];
    // The GPU takes up to 384 inputs at once.
    let sizes = narrow.into_iter().chain([(8, 384, 32), (9, 385, 33), (1, 452, 31)]);
    let activations = [Activation::None, Activation::Relu, Activation::SquaredRelu].into_iter().cycle();
    for ((rows, inputs, outputs), activation) in sizes.zip(activations) {
        let mut random = Random::new(1, 0);
        let mut halves = |count: usize| (0..count).map(|_| f16::from_f32(random.gaussian() / 4.0)).collect::<Vec<_>>();
        let (matrix, bias) = (halves(inputs * outputs), halves(outputs));
        let weights = Weights::new(&matrix, &bias).into();
        let matrix: Vec<f64> = matrix.into_iter().map(f64::from).collect();
        for has_residual in [false, true] {
            check(
                [(rows, inputs, Real), (rows, outputs, Real)],
                1e-5,
                |b, [input, residual]| b.linear(input, &weights, has_residual.then_some(residual), activation),
                |[input, residual]| {
                    let output = |at: usize| {
                        let (row, column) = (at / outputs, at % outputs);
                        let sum = dot(&input[row], &matrix[column * inputs..]) + f64::from(bias[column]);
                        let sum = sum + f64::from(has_residual) * residual[row][column];
                        [sum, sum.max(0.0), sum.max(0.0).powi(2)][activation as usize]
                    };
                    (0..rows * outputs).map(output).collect()
                },
            );
        }
    }
}

#[test]
fn integer_linear() {
    for (rows, inputs, outputs) in
        [(1, 16, 1), (3, 192, 64), (5, 48, 65), (24, 384, 192), (31, 32, 130), (103, 512, 17)]
    {
        let mut random = Random::new(2, 0);
        let spread = (inputs as f32).sqrt();
        let mut matrix: Vec<f16> = (0..inputs * outputs).map(|_| f16::from_f32(random.gaussian() / spread)).collect();
        // The first output has one large weight, and the last has none.
        matrix[0] = f16::from_f32(2.0);
        matrix[inputs * (outputs - 1).max(1)..].fill(f16::ZERO);
        let weights = Weights::integer(&matrix, &vec![f16::ONE; outputs]).into();
        let matrix: Vec<f64> = matrix.into_iter().map(f64::from).collect();
        check(
            [(rows, inputs, Real), (rows, outputs, Real)],
            // The large weight coarsens its column's unit, for a deviation of 4e-4.
            2e-3,
            |b, [input, residual]| b.linear(input, &weights, Some(residual), Activation::Relu),
            |[input, residual]| {
                let output = |(row, column): (usize, usize)| {
                    (dot(&input[row], &matrix[column * inputs..]) + 1.0 + residual[row][column]).max(0.0)
                };
                (0..rows * outputs).map(|at| output((at / outputs, at % outputs))).collect()
            },
        );
    }
}

#[test]
fn integer_sums_hold_inputs_that_line_up_with_the_weights() {
    for (weight, value) in [(1.0, 1.0), (0.7011, -1e9), (-60_000.0, 1e-6), (1.0, 0.0)] {
        let (mut b, weight) = (Builder::default(), f16::from_f32(weight));
        let input = b.constant(&[value; 512], 512).unwrap();
        let output = b.linear(input, &Weights::integer(&[weight; 512], &[f16::ZERO]).into(), None, Activation::None);
        let expected: f32 = 512.0 * weight.to_f32() * value;
        for (backend, outputs) in everywhere(b.finish(&[output.unwrap()]), &[Vec::new()]) {
            assert!(
                (outputs[0][0] - expected).abs() <= 1e-3 * expected.abs(),
                "{backend}: {outputs:?}, not {expected}"
            );
        }
    }
}

#[test]
fn normalise() {
    for (rows, columns, modulated) in [(1, 1, false), (3, 20, true), (5, 16, false), (70, 193, true)] {
        check(
            [(rows, columns, Real), (4, 2 * columns, Real), (1, 1, Whole(4))],
            1e-5,
            |b, [input, table, index]| b.normalise(input, modulated.then_some((table, index))),
            |[input, table, index]| {
                let modulation = if modulated { table[index[0][0] as usize].clone() } else { vec![0.0; 2 * columns] };
                let row = |row: &Vec<f64>| {
                    let size = (dot(row, row) / columns as f64 + 1e-5).sqrt();
                    (0..columns)
                        .map(|c| row[c] / size * (1.0 + modulation[c]) + modulation[columns + c])
                        .collect::<Vec<_>>()
                };
                input.iter().flat_map(row).collect()
            },
        );
    }
}

#[test]
fn attention() {
    for (rows, heads, falloff) in [(1, 1, 0.0), (3, 6, 0.0), (17, 2, 16.0), (48, 1, 2.0), (49, 3, 64.0), (131, 2, 8.0)]
    {
        let width = 32 * heads;
        check(
            [(rows, 3 * width, Real), (rows, 3, Real)],
            2e-5,
            |b, [qkv, positions]| b.attention(qkv, (falloff > 0.0).then_some(positions), falloff),
            |[qkv, positions]| {
                let mut output = Vec::new();
                for (row, head) in (0..rows).flat_map(|row| (0..heads).map(move |head| (row, head))) {
                    let part = |row: usize, which: usize| &qkv[row][which * width + 32 * head..][..32];
                    let share = |key: usize| {
                        let penalty = f64::from(falloff) / 4_f64.powi(head as i32)
                            * squared_distance(&positions[row], &positions[key]);
                        (dot(part(row, 0), part(key, 1)) / 32_f64.sqrt() - penalty).exp()
                    };
                    let shares: Vec<f64> = (0..rows).map(share).collect();
                    let total: f64 = shares.iter().sum();
                    output.extend(
                        (0..32).map(|c| (0..rows).map(|key| shares[key] * part(key, 2)[c]).sum::<f64>() / total),
                    );
                }
                output
            },
        );
    }
}

#[test]
fn fourier() {
    for (rows, octaves) in [(1, 0), (23, 5)] {
        let embed = |position: &Vec<f64>| {
            let mut row = position.clone();
            for frequency in (0..octaves).map(|octave| std::f64::consts::FRAC_PI_2 * f64::from(1 << octave)) {
                row.extend(position.iter().map(|x| (x * frequency).sin()));
                row.extend(position.iter().map(|x| (x * frequency).cos()));
            }
            row
        };
        // WGSL allows its sine an error of 2^-11.
        check([(rows, 3, Real)], 5e-4, |b, [p]| b.fourier(p, octaves), |[p]| p.iter().flat_map(embed).collect());
    }
}

#[test]
fn fps() {
    for (rows, count) in [(1, 1), (7, 7), (65, 9), (1031, 40)] {
        check(
            [(rows, 3, Real)],
            0.0,
            |b, [points]| b.fps(points, count),
            |[points]| {
                let mut chosen = vec![0];
                while chosen.len() < count {
                    let gap = |at: usize| {
                        chosen.iter().map(|&c| squared_distance(&points[at], &points[c])).fold(f64::MAX, f64::min)
                    };
                    chosen.push((0..rows).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap());
                }
                chosen.into_iter().map(|index| index as f64).collect()
            },
        );
    }
}

#[test]
fn knn() {
    for (queries, sources, count) in [(1, 1, 1), (9, 5, 5), (17, 100, 7), (65, 33, 32), (15, 300, 16)] {
        check(
            [(queries, 3, Real), (sources, 3, Real)],
            0.0,
            |b, [queries, sources]| b.knn(queries, sources, count),
            |[queries, sources]| {
                queries
                    .iter()
                    .flat_map(|q| by_distance(q, &sources).into_iter().take(count))
                    .map(|i| i as f64)
                    .collect()
            },
        );
    }
}

#[test]
fn ties_go_to_the_lower_index() {
    // A centre, then the same four points at distance 1 twenty times over.
    let ring = [[1.0_f32, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]].repeat(20);
    let mut b = Builder::default();
    let points = b.constant(&[vec![[0.0; 3]], ring].concat(), 3).unwrap();
    let (centre, farthest) = (b.input(1, 3).unwrap(), b.fps(points, 5).unwrap());
    let nearest = b.knn(centre, points, 5).and_then(|nearest| b.reshape(nearest, 1)).unwrap();
    let both = b.concat(farthest, nearest).unwrap();
    for (backend, outputs) in everywhere(b.finish(&[both]), &[vec![0; 3]]) {
        assert_eq!(bytemuck::cast_slice::<_, u32>(&outputs[0]), [0, 1, 2, 3, 4, 0, 1, 2, 3, 4], "{backend}");
    }
}

#[test]
fn gather_clamps_its_indices() {
    check(
        [(5, 7, Real), (11, 3, Whole(7))],
        1e-9,
        |b, [table, indices]| b.gather(table, indices),
        |[table, indices]| indices.concat().into_iter().flat_map(|at| table[(at as usize).min(4)].clone()).collect(),
    );
}

#[test]
fn combine() {
    for (rows, run) in [(1, 1), (21, 1), (21, 3), (21, 21)] {
        check(
            [(rows, 5, Real), (rows / run, 5, Real)],
            1e-6,
            |b, [first, second]| b.combine(first, second, [0.5, -3.0]),
            |[first, second]| {
                (0..rows * 5).map(|at| 0.5 * first[at / 5][at % 5] - 3.0 * second[at / 5 / run][at % 5]).collect()
            },
        );
    }
}

#[test]
fn max_pool() {
    for (groups, group, columns) in [(1, 1, 1), (7, 12, 19)] {
        let peak = move |rows: &[Vec<f64>]| {
            (0..columns).map(|c| rows.iter().map(|row| row[c]).fold(f64::MIN, f64::max)).collect::<Vec<_>>()
        };
        check(
            [(groups * group, columns, Real)],
            1e-9,
            |b, [x]| b.max_pool(x, group),
            |[x]| x.chunks(group).flat_map(peak).collect(),
        );
    }
}

#[test]
fn concat() {
    check([(3, 5, Real), (14, 5, Real)], 1e-9, |b, [x, y]| b.concat(x, y), |parts| parts.concat().concat());
}

#[test]
fn a_shape_error_names_the_mismatch() {
    let mut b = Builder::default();
    let input = b.input(4, 5).unwrap();
    let error = b.linear(input, &Weights::diagonal(&[1.0; 3]).into(), None, Activation::None).unwrap_err();
    assert_eq!(error.to_string(), "a linear layer's input must have 3 columns, not 5");
    assert!(b.zero(usize::MAX, 2).is_err() && b.zero(0, 2).is_err() && b.max_pool(input, 3).is_err());
}
