//! STL, ASCII or binary.

use super::collector::{Collector, MAX_VERTICES};
use super::text::{keyword, lines, numbers, on_line};
use crate::input::{check_count, invalid};
use crate::{MAX_ELEMENTS, Result};
use glam::DVec3;

const HEADER: usize = 84;
const FACET: usize = 50;

pub fn read(bytes: &[u8]) -> Result<Collector> {
    let mut collector = Collector::default();
    let declared = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count) as usize);
    // Some binary files begin with "solid" too, but their count always holds a byte that no text has.
    match declared.filter(|_| bytes[80..HEADER].iter().any(|&byte| byte < b'\t')) {
        Some(count) => {
            check_count(count, MAX_ELEMENTS, "triangles")?;
            let facets = bytes[HEADER..]
                .get(..count * FACET)
                .ok_or_else(|| invalid(format!("it ends before its {count} triangles do")))?;
            let corners = facets.chunks_exact(FACET).flat_map(|facet| facet[12..48].as_chunks::<12>().0);
            let position = |corner: &[u8; 12]| {
                DVec3::from(bytemuck::cast::<_, [[u8; 4]; 3]>(*corner).map(|word| f32::from_le_bytes(word).into()))
            };
            collector.positions = corners.map(position).collect();
        }
        None => {
            let vertices = lines(bytes)
                .map(|(number, line)| (number, keyword(line)))
                .filter(|(_, (word, _))| word.eq_ignore_ascii_case(b"vertex"));
            if bytes.len() > 12 * MAX_VERTICES {
                check_count(vertices.clone().count() / 3, MAX_ELEMENTS, "triangles")?;
            }
            for (number, (_, rest)) in vertices {
                collector.positions.push(numbers::<3>(rest, 3).map_err(on_line(number))?.0.into());
            }
            if !collector.positions.len().is_multiple_of(3) {
                return Err(invalid("a facet does not have three vertices"));
            }
        }
    }
    for first in (0..collector.positions.len() as u32).step_by(3) {
        collector.add_face(&[first, first + 1, first + 2], None)?;
    }
    Ok(collector)
}
