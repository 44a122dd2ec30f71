use crate::harness::Fill::Real;
use crate::harness::{Fill, Rows, by_distance, check, dot, squared_distance};
use crate::poisson::{CUBE, node_weight};
use propsmith_kernels::{Builder, Grid, PATCH_CHANNELS, ShapeError, Sides, Tensor};

fn patch_inputs(count: usize) -> [(usize, usize, Fill); 2] {
    [(count, 3, Real), (count, PATCH_CHANNELS, Real)]
}

fn prepare(
    b: &mut Builder,
    [right_anchors, right, left_anchors, left]: [Tensor; 4],
) -> Result<Sides<Tensor>, ShapeError> {
    Ok(Sides { right: b.prepare_patches(right_anchors, right)?, left: b.prepare_patches(left_anchors, left)? })
}

/// Log-sum-exp of the last values, with the other values averaged by their shares in it.
fn smooth_maximum(planes: &[[f64; 4]], sharpness: f64) -> [f64; 4] {
    let powers: Vec<f64> = planes.iter().map(|plane| (plane[3] * sharpness).exp()).collect();
    let total: f64 = powers.iter().sum();
    let mean = |axis: usize| planes.iter().zip(&powers).map(|(plane, power)| plane[axis] * power / total).sum();
    [mean(0), mean(1), mean(2), total.ln() / sharpness]
}

/// The normal, the distance and the squared distance to the nearest anchor.
fn surface(point: &[f64], sides: [(&Rows, &Rows); 2]) -> [f64; 5] {
    let mut result = [0.0; 5];
    for ((anchors, patches), mirror) in sides.into_iter().zip([1.0, -1.0]) {
        let point = [point[0] * mirror, point[1], point[2]];
        let (share, order) = ((0.5 + point[0] / 0.08).clamp(0.0, 1.0), by_distance(&point, anchors));
        let gap = |rank: usize| squared_distance(&point, &anchors[order[rank]]);
        let weights: Vec<f64> = (0..6).map(|rank| (1.001 * gap(5) - gap(rank)).powi(2)).collect();
        for (&index, weight) in order.iter().zip(&weights) {
            let (patch, local) = (&patches[index], [0, 1, 2].map(|axis| 8.0 * (point[axis] - anchors[index][axis])));
            let plane = |plane: usize| {
                let [x, y, z] = [0, 12, 24].map(|start| patch[start + plane]).map(|n| n - n.clamp(-0.05, 0.05));
                [x, y, z, dot(&[x, y, z], &local) + patch[36 + plane]]
            };
            let solid = |solid: usize| {
                smooth_maximum(&(0..6).map(|p| plane(6 * solid + p)).collect::<Vec<_>>(), patch[48 + solid].exp())
            };
            let [x, y, z, distance] = smooth_maximum(&[solid(0), solid(1)], -patch[50].exp());
            for (sum, value) in result.iter_mut().zip([x * mirror, y, z, distance / 8.0]) {
                *sum += share * weight / weights.iter().sum::<f64>() * value;
            }
        }
        result[4] += share * gap(0);
    }
    result
}

#[test]
fn project() {
    for (patches, points) in [(6, 1), (37, 131)] {
        let [anchors, raw] = patch_inputs(patches);
        check(
            [anchors, raw, anchors, raw, (points, 3, Real)],
            1e-3,
            |b, [sides @ .., points]| prepare(b, sides).and_then(|patches| b.project(points, patches)),
            |[right_anchors, right, left_anchors, left, points]| {
                let project = |point: &Vec<f64>| {
                    let [normal @ .., distance, _] = surface(point, [(&right_anchors, &right), (&left_anchors, &left)]);
                    let normal = normal.map(|component| component / dot(&normal, &normal).sqrt());
                    [[0, 1, 2].map(|axis| point[axis] - distance * normal[axis]), normal].concat()
                };
                points.iter().flat_map(project).collect()
            },
        );
    }
}

#[test]
fn field() {
    let grid = Grid { origin: [-0.31, -0.7, -0.2], spacing: 0.04, size: [16, 32, 16] };
    let [anchors, raw] = patch_inputs(101);
    check(
        [anchors, raw, anchors, raw, (CUBE.nodes(), 1, Real)],
        2e-4,
        |b, [sides @ .., indicator]| prepare(b, sides).and_then(|patches| b.field(patches, indicator, CUBE, grid)),
        |[right_anchors, right, left_anchors, left, indicator]| {
            let at = |node: [f64; 3]| {
                let point = [0, 1, 2].map(|axis| f64::from(grid.origin[axis]) + node[axis] * f64::from(grid.spacing));
                let [.., distance, gap] = surface(&point, [(&right_anchors, &right), (&left_anchors, &left)]);
                let doubt = ((gap.sqrt() - 0.22) / 0.1).clamp(0.0, 1.0);
                let far: f64 = (0..CUBE.nodes())
                    .take_while(|_| doubt > 0.0)
                    .map(|n| node_weight(n, &point) * indicator[n][0])
                    .sum();
                distance + doubt * (0.4 * far - distance)
            };
            let mut centres = std::collections::HashMap::new();
            let value = |index: usize| {
                let node = [index / 512, index / 16 % 32, index % 16];
                let centre =
                    *centres.entry(node.map(|n| n / 4)).or_insert_with(|| at(node.map(|n| (n / 4 * 4) as f64 + 1.5)));
                if centre.abs() > 3.4 * 0.04 { centre } else { at(node.map(|n| n as f64)) }
            };
            (0..grid.nodes()).map(value).collect()
        },
    );
}
