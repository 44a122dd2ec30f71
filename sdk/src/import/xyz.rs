//! Points as lines of numbers: x, y and z, and perhaps a normal, a colour and other values, in any order after them.

use super::collector::{Collector, from_numbers};
use super::text::{lines, number, on_line, words};
use crate::input::{check_count, invalid};
use crate::{MAX_ELEMENTS, Result};
use glam::DVec3;

/// The rows that decide which columns hold what.
const INSPECTED: usize = 1000;

pub fn read(bytes: &[u8]) -> Result<Collector> {
    let starts_with_number =
        |line: &[u8]| line.trim_ascii_start().first().is_some_and(|first| b"+-.0123456789".contains(first));
    let is_data = |line: &[u8]| line.iter().any(|byte| !b",; \t".contains(byte)) && !line.starts_with(b"//");
    // Titles, column names or a count of points may come first.
    let rows = lines(bytes)
        .filter(|(_, line)| is_data(line))
        .skip_while(|(_, line)| !starts_with_number(line) || fields(line).len() == 1);
    if bytes.len() > 6 * MAX_ELEMENTS {
        check_count(rows.clone().count(), MAX_ELEMENTS, "points")?;
    }
    let parse = |(line, text): (usize, &[u8])| {
        fields(text).into_iter().map(number).collect::<Result<Vec<f64>>>().map_err(on_line(line))
    };
    let first = rows.clone().take(INSPECTED).map(parse).collect::<Result<Vec<_>>>()?;
    let columns = first.first().map_or(3, Vec::len);
    let triple = |row: &[f64], at: usize| row.get(at..at + 3).map_or(DVec3::NAN, DVec3::from_slice);
    let find = |skipped: Option<usize>, fits: &dyn Fn(DVec3) -> bool| {
        let mut free =
            (3..columns.saturating_sub(2)).rev().filter(|at| skipped.is_none_or(|skipped| at.abs_diff(skipped) >= 3));
        free.find(|&at| 10 * first.iter().filter(|row| fits(triple(row, at))).count() > 9 * first.len())
    };
    let normal = find(None, &|vector| (vector.length() - 1.0).abs() < 0.05);
    let colour = find(normal, &|channels| channels == channels.round().clamp(DVec3::ZERO, DVec3::splat(255.0)));

    let mut collector = Collector::default();
    for (line, text) in rows {
        let row = parse((line, text))?;
        if row.len() != columns.max(3) {
            return Err(on_line(line)(invalid(format!("it has {} numbers, not {}", row.len(), columns.max(3)))));
        }
        collector.positions.push(triple(&row, 0));
        collector.normals.extend(normal.map(|at| triple(&row, at).as_vec3()));
        collector.vertex_colours.extend(colour.map(|at| from_numbers(triple(&row, at), true)));
    }
    Ok(collector)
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
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}
