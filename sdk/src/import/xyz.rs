//! Points as lines of numbers. Columns go by their names if they have any. Otherwise x, y and z come first, and a normal
//! and a colour are recognised among the rest.

use super::collector::{Collector, from_numbers};
use super::text::{lines, number, on_line, words};
use crate::input::{check_count, invalid};
use crate::{MAX_ELEMENTS, Result};
use glam::DVec3;

/// The rows that decide which unnamed columns hold what.
const INSPECTED: usize = 1000;

struct Columns {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    colour: Option<[usize; 3]>,
}

pub fn read(bytes: &[u8]) -> Result<Collector> {
    let is_heading = |line: &[u8]| {
        let (fields, is_number) = (fields(line), |field: &&&[u8]| number::<f64>(field).is_ok());
        let starts_as_number =
            fields.first().and_then(|field| field.first()).is_some_and(|first| b"+-.0123456789".contains(first));
        fields.len() < 2 || !starts_as_number && 2 * fields.iter().filter(is_number).count() <= fields.len()
    };
    let named = lines(bytes).map(|(_, line)| line).take_while(|line| is_heading(line)).find_map(Columns::named);
    let is_data = |line: &[u8]| line.iter().any(|byte| !b",; \t".contains(byte)) && !line.starts_with(b"//");
    let rows = lines(bytes).skip_while(|(_, line)| is_heading(line)).filter(|(_, line)| is_data(line));
    if bytes.len() > 6 * MAX_ELEMENTS {
        check_count(rows.clone().count(), MAX_ELEMENTS, "points")?;
    }
    let rows = rows.map(|(line, text)| (line, fields(text)));
    let first: Vec<_> = rows.clone().take(INSPECTED).map(|(_, row)| row).collect();
    // Without names, a row of another length may have lost any of its columns.
    let width = first.first().filter(|_| named.is_none()).map(Vec::len);
    let Columns { position, normal, colour } = named.unwrap_or_else(|| Columns::guessed(&first));

    let (mut collector, mut paints) = (Collector::default(), Vec::new());
    for (line, row) in rows {
        let mut add = || {
            collector.positions.push(triple(&row, position)?);
            if let Some(width) = width.filter(|&width| width != row.len()) {
                return Err(invalid(format!("it has {} numbers, not {width}", row.len())));
            }
            collector.normals.extend(normal.map(|at| triple(&row, at)).transpose()?.map(|normal| normal.as_vec3()));
            paints.extend(colour.map(|at| triple(&row, at)).transpose()?.map(|paint| paint.as_vec3()));
            Ok(())
        };
        add().map_err(on_line(line))?;
    }
    let are_bytes = paints.iter().any(|paint| paint.max_element() > 1.5);
    collector.vertex_colours = paints.iter().map(|paint| from_numbers(paint.as_dvec3(), are_bytes)).collect();
    Ok(collector)
}

fn triple(row: &[&[u8]], columns: [usize; 3]) -> Result<DVec3> {
    let [x, y, z] =
        columns.map(|at| number(row.get(at).ok_or_else(|| invalid(format!("it lacks column {}", at + 1)))?));
    Ok(DVec3::new(x?, y?, z?))
}

impl Columns {
    fn named(line: &[u8]) -> Option<Self> {
        let names = fields(line.strip_prefix(b"//").unwrap_or(line));
        let find = |wanted: [&str; 3]| {
            let [x, y, z] =
                wanted.map(|wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted.as_bytes())));
            Some([x?, y?, z?])
        };
        Some(Self {
            position: find(["x", "y", "z"])?,
            normal: find(["nx", "ny", "nz"]).or(find(["normal_x", "normal_y", "normal_z"])),
            colour: find(["r", "g", "b"]).or(find(["red", "green", "blue"])),
        })
    }

    fn guessed(rows: &[Vec<&[u8]>]) -> Self {
        let find = |taken: Option<[usize; 3]>, fits: &dyn Fn(DVec3) -> bool| {
            let places = (5..rows.first().map_or(0, Vec::len)).rev().map(|last| [last - 2, last - 1, last]);
            let mut free = places.filter(|place| taken.is_none_or(|taken| place[0].abs_diff(taken[0]) >= 3));
            free.find(|&at| 10 * rows.iter().filter(|row| triple(row, at).is_ok_and(fits)).count() > 9 * rows.len())
        };
        let normal = find(None, &|vector| (vector.length() - 1.0).abs() < 0.05);
        let colour = find(normal, &|channels| channels == channels.round().clamp(DVec3::ZERO, DVec3::splat(255.0)));
        Self { position: [0, 1, 2], normal, colour }
    }
}

/// Commas separate only where nothing else does, so that a decimal comma is an error and not another column.
fn fields(line: &[u8]) -> Vec<&[u8]> {
    let split = |separator: u8| line.split(move |&byte| byte == separator).map(<[u8]>::trim_ascii);
    let mut fields: Vec<&[u8]> = match line.contains(&b';') {
        true => split(b';').collect(),
        false if words(line).nth(2).is_none() => split(b',').collect(),
        false => {
            words(line).map(|word| word.strip_suffix(b",").unwrap_or(word)).filter(|word| !word.is_empty()).collect()
        }
    };
    for field in &mut fields {
        *field = field.strip_prefix(b"\"").and_then(|field| field.strip_suffix(b"\"")).unwrap_or(field);
    }
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}
