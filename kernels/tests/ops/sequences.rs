use crate::harness::Fill::{Real, Whole};
use crate::harness::{check, dot, everywhere};
use bytemuck::{Pod, bytes_of, cast_slice};
use propsmith_kernels::noise::Random;
use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, MAX_VERTICES, Mirror, Point, VertexSequence};
use propsmith_kernels::{Builder, Tensor};

#[test]
fn a_query_attends_to_what_is_given_and_to_itself() {
    let (given, width) = (37, 64);
    let turned = |row: &[f64], turn: f64| -> Vec<f64> {
        let channel = |at: usize| {
            let (sin, cos) = (if at % 32 < 16 { turn / f64::from(1 << (at % 32 / 2)) } else { 0.0 }).sin_cos();
            row[at] * cos + row[at ^ 1] * if at.is_multiple_of(2) { -sin } else { sin }
        };
        (0..width).map(channel).collect()
    };
    check(
        [(1, 3 * width, Real), (given + 200, 2 * width, Real), (1, 1, Whole(200))],
        2e-4,
        |b, [qkv, known, turn]| {
            let cache = b.cache(known.rows, known.columns)?;
            b.remember(cache, known, None)?;
            b.attend(qkv, cache, turn, given)
        },
        |[qkv, mut known, turn]| {
            let (qkv, turn) = (&qkv[0], turn[0][0]);
            known.truncate(given + turn as usize);
            known.push([&turned(&qkv[width..], turn), &qkv[2 * width..]].concat());
            let query = turned(qkv, turn);
            let output = |channel: usize| {
                let head = channel / 32 * 32..channel / 32 * 32 + 32;
                let share = |row: &Vec<f64>| (dot(&query[head.clone()], &row[head.clone()]) / 32_f64.sqrt()).exp();
                known.iter().map(|row| share(row) * row[width + channel]).sum::<f64>()
                    / known.iter().map(share).sum::<f64>()
            };
            (0..width).map(output).collect()
        },
    );
}

/// Samples each sequence on every backend, from fresh random scores in each turn.
fn sampled<T: Pod>(
    sequences: &[T],
    turns: usize,
    body: impl Fn(&mut Builder, Tensor, &dyn Fn(&mut Builder, usize) -> Tensor),
) -> Vec<Vec<T>> {
    let mut b = Builder::default();
    let start = b.input(1, size_of::<T>() / 4).unwrap();
    let open = b.begin_loop([start]).unwrap();
    let turn = open.turn;
    body(&mut b, open.state[0], &|b, columns| {
        let table = random_table(b, turns, columns);
        b.gather(table, turn).unwrap()
    });
    let items: Vec<Vec<u32>> = sequences.iter().map(|sequence| cast_slice(bytes_of(sequence)).to_vec()).collect();
    let backends = everywhere(b.finish_sequence(open, turns, &[]).unwrap(), &items);
    backends.into_iter().map(|(_, outputs)| outputs.iter().map(|words| cast_slice(words)[0]).collect()).collect()
}

fn random_table(b: &mut Builder, rows: usize, columns: usize) -> Tensor {
    let mut random = Random::new(rows as u64, columns as u32);
    b.constant(&Vec::from_iter((0..rows * columns).map(|_| random.gaussian())), columns).unwrap()
}

#[test]
fn vertices_ascend_within_a_part_on_both_backends() {
    let starts =
        Vec::from_iter((0..8).map(|seed| VertexSequence::new(Draw::new(seed, 0.8, 0.95), &[4, 254, 253, 253], 1)));
    let backends = sampled(&starts, MAX_VERTICES + 1, |b, sequence, scores| {
        let (kinds, keys) = (scores(b, VertexSequence::KINDS), random_table(b, MAX_VERTICES + 1, VertexSequence::KEY));
        b.pick_kind(sequence, kinds).unwrap();
        for _ in 0..3 {
            let scores = scores(b, VertexSequence::SCORES);
            b.pick_coordinate(sequence, scores, keys).unwrap();
        }
    });
    for (sequence, other) in backends[0].iter().zip(&backends[backends.len() - 1]) {
        assert!(sequence.tokens == other.tokens && (sequence.draw.bits - other.draw.bits).abs() < 0.05);
        for part in sequence.tokens[..sequence.cursor().0].chunk_by(|_, next| next[0] == VertexSequence::SAME_PART) {
            assert!(part.windows(2).all(|pair| pair[0][1..] < pair[1][1..]));
            assert!(part[0][0] != Mirror::Half as u32 || part.iter().all(|vertex| vertex[3] >= 127));
        }
    }
    assert!(backends[0].iter().any(|sequence| sequence.draw.status == Draw::STOPPED && sequence.cursor().0 > 8));
}

#[test]
fn faces_repeat_no_edge_and_finish_closed_on_both_backends() {
    let start = |seed: u64| {
        let mut random = Random::new(seed, 0);
        let point = |at: u32| Point {
            position: [(); 3].map(|()| 100 * random.below(3) as u8),
            part: at as u8 / 4 * (seed % 3).min(1) as u8,
            image: at ^ 1,
        };
        let script =
            [Choice::Corner(0), Choice::Corner(1), Choice::Close(2), Choice::Nothing].map(|choice| choice.token(9));
        (
            FaceSequence::new(
                Draw::new(seed, 1.5, 0.9),
                &Vec::from_iter((0..4 << (seed % 2)).map(point)),
                &script,
                seed < 24,
            ),
            seed < 24,
        )
    };
    let (starts, closed): (Vec<_>, Vec<_>) = (0..30).map(start).unzip();
    let backends = sampled(&starts, 96, |b, sequence, scores| {
        let (scores, keys) = (scores(b, FaceSequence::SCORES), random_table(b, 8, FaceSequence::KEY));
        // Random scores alone run into dead ends, so closing a face and stopping are favoured.
        let mut favour = [0.0_f32; FaceSequence::SCORES];
        favour[2 * FaceSequence::POINTER - 1..][..2].copy_from_slice(&[8.0, 6.0]);
        let favour = b.constant(&favour, FaceSequence::SCORES).unwrap();
        let scores = b.combine(scores, favour, [0.7, 1.0]).unwrap();
        b.pick_face(sequence, scores, keys).unwrap();
    });
    let mut finished = 0;
    for ((sequence, other), closed) in backends[0].iter().zip(&backends[backends.len() - 1]).zip(closed) {
        assert!(sequence.tokens == other.tokens && (sequence.draw.bits - other.draw.bits).abs() < 0.05);
        assert!(cast_slice::<_, u32>(sequence.corners()) == cast_slice::<_, u32>(other.corners()));
        let edges: Vec<_> = sequence.corners().iter().map(|corner| (corner.patch, corner.from, corner.to)).collect();
        assert!(edges.iter().enumerate().all(|(at, edge)| !edges[..at].contains(edge)));
        if closed && sequence.draw.status == Draw::STOPPED {
            assert!(edges.iter().all(|&(patch, from, to)| edges.contains(&(patch, to, from))));
            finished += 1;
        }
    }
    assert!(finished > 0);
}

#[test]
fn the_nucleus_and_the_temperature_shape_the_draws() {
    let shares = |temperature: f32, nucleus: f32| {
        let starts =
            Vec::from_iter((0..1000).map(|seed| VertexSequence::new(Draw::new(seed, temperature, nucleus), &[], 0)));
        let backends = sampled(&starts, 1, |b, sequence, _| {
            // The first two kinds cannot start a mesh, however likely they are.
            let logits = b.constant(&[9.0, 9.0, 0.6, 0.1, 0.3].map(f32::ln), VertexSequence::KINDS).unwrap();
            b.pick_kind(sequence, logits).unwrap();
        });
        let share = |all: &[VertexSequence], kind: u32| {
            all.iter().filter(|sequence| sequence.tokens[0][0] == kind).count() as f32 / 1000.0
        };
        Vec::from_iter(backends.iter().map(|all| [2, 3, 4].map(|kind| share(all, kind))))
    };
    for (temperature, nucleus, expected) in [
        (1.0, 1.0, [0.6, 0.1, 0.3]),
        (1.0, 0.8, [0.667, 0.0, 0.333]),
        (0.5, 1.0, [0.783, 0.022, 0.196]),
        (1.0, 0.0, [1.0, 0.0, 0.0]),
    ] {
        for found in shares(temperature, nucleus) {
            assert!(
                found
                    .iter()
                    .zip(expected)
                    .all(|(found, expected)| (found - expected).abs() <= 0.04 * f32::ceil(expected)),
                "{found:?}"
            );
        }
    }
}
