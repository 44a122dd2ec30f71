//! Ops that move or mix rows. They take too little time to need lanes of their own.

use crate::noise::gaussian;

pub fn fourier(positions: &[[f32; 3]], output: &mut [f32]) {
    let columns = output.len() / positions.len();
    for (position, row) in positions.iter().zip(output.chunks_exact_mut(columns)) {
        row[..3].copy_from_slice(position);
        for (octave, waves) in row[3..].chunks_exact_mut(6).enumerate() {
            for axis in 0..3 {
                let frequency = std::f32::consts::FRAC_PI_2 * (1 << octave) as f32;
                (waves[axis], waves[3 + axis]) = libm::sincosf(position[axis] * frequency);
            }
        }
    }
}

/// The row at an index, or the last row.
pub fn row(table: &[f32], columns: usize, index: u32) -> &[f32] {
    &table[(index as usize).min(table.len() / columns - 1) * columns..][..columns]
}

pub fn gather(table: &[f32], indices: &[u32], output: &mut [f32]) {
    let columns = output.len() / indices.len();
    for (&index, output) in indices.iter().zip(output.chunks_exact_mut(columns)) {
        output.copy_from_slice(row(table, columns, index));
    }
}

pub fn combine(first: &[f32], second: &[f32], columns: usize, factors: [f32; 2], output: &mut [f32]) {
    let run = first.len() / second.len();
    for (index, (first, output)) in first.chunks_exact(columns).zip(output.chunks_exact_mut(columns)).enumerate() {
        for ((output, first), second) in output.iter_mut().zip(first).zip(&second[index / run * columns..]) {
            *output = factors[0] * first + factors[1] * second;
        }
    }
}

pub fn max_pool(input: &[f32], columns: usize, output: &mut [f32]) {
    let group = input.len() / output.len();
    for (rows, output) in input.chunks_exact(group * columns).zip(output.chunks_exact_mut(columns)) {
        output.copy_from_slice(&rows[..columns]);
        for row in rows.chunks_exact(columns) {
            for (output, &value) in output.iter_mut().zip(row) {
                *output = if value > *output { value } else { *output };
            }
        }
    }
}

pub fn noise(seed: u64, stream: u32, output: &mut [f32]) {
    for (element, output) in output.iter_mut().enumerate() {
        *output = gaussian(seed, stream, element as u32);
    }
}

pub fn mix([a, b, c]: [&[f32]; 3], factors: &[f32], seed: u64, stream: u32, output: &mut [f32]) {
    for (at, output) in output.iter_mut().enumerate() {
        *output = factors[0] * a[at] + factors[1] * b[at] + factors[2] * c[at];
        if factors[3] != 0.0 {
            *output += factors[3] * gaussian(seed, stream, at as u32);
        }
    }
}
