//! PLY: ASCII or binary, with colours on faces or on vertices.

use super::collector::{Collector, MAX_VERTICES, from_numbers};
use super::text::{number, words};
use crate::input::{check_count, invalid};
use crate::{MAX_ELEMENTS, Result};
use glam::DVec3;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Ascii,
    Little,
    Big,
}

#[derive(Clone, Copy)]
enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

struct Property {
    name: Vec<u8>,
    /// The type of a list's length.
    length: Option<Scalar>,
    scalar: Scalar,
}

struct Element {
    name: Vec<u8>,
    count: usize,
    properties: Vec<Property>,
}

struct Body<'a> {
    bytes: &'a [u8],
    encoding: Encoding,
}

/// With `points_only`, faces are passed over.
pub fn read(bytes: &[u8], points_only: bool) -> Result<Collector> {
    let (elements, mut body) = header(bytes)?;
    for Element { name, count, .. } in &elements {
        match &name[..] {
            b"vertex" if points_only => check_count(*count, MAX_ELEMENTS, "points")?,
            b"vertex" => check_count(*count, MAX_VERTICES, "vertices")?,
            b"face" if !points_only => check_count(*count, MAX_ELEMENTS, "faces")?,
            _ => {}
        }
    }
    let (mut collector, mut corners) = (Collector::default(), Vec::new());
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        let find = |name: &str| element.properties.iter().position(|property| property.name == name.as_bytes());
        let triple = |[x, y, z]: [&str; 3]| Some([find(x)?, find(y)?, find(z)?]);
        let (position, normal) = (triple(["x", "y", "z"]), triple(["nx", "ny", "nz"]).filter(|_| points_only));
        let colour = [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]]
            .into_iter()
            .find_map(triple);
        let (indices, mut row) = (find("vertex_indices").or(find("vertex_index")), vec![0.0; element.properties.len()]);
        for index in 0..element.count {
            let within =
                |cause| invalid(format!("{} {index}: {cause}", String::from_utf8_lossy(&element.name).escape_debug()));
            body.row(element, indices, &mut row, &mut corners).map_err(within)?;
            let vector = |[x, y, z]: [usize; 3]| DVec3::new(row[x], row[y], row[z]);
            let colour = colour.map(|columns| match element.properties[columns[0]].scalar {
                Scalar::Float(_) => from_numbers(vector(columns), vector(columns).max_element() > 1.5),
                Scalar::Unsigned(2) => from_numbers(vector(columns) / 257.0, true),
                _ => from_numbers(vector(columns), true),
            });
            if element.name == b"vertex" {
                collector.positions.push(vector(position.ok_or_else(|| invalid("its vertices lack x, y or z"))?));
                collector.normals.extend(normal.map(|columns| vector(columns).as_vec3()));
                collector.vertex_colours.extend(colour);
            } else if element.name == b"face" && !points_only {
                indices.ok_or_else(|| invalid("its faces lack a list of vertex_indices"))?;
                collector.add_face(&corners, colour)?;
            }
        }
    }
    Ok(collector)
}

fn header(bytes: &[u8]) -> Result<(Vec<Element>, Body<'_>)> {
    let (mut elements, mut encoding, mut rest) = (Vec::<Element>::new(), None, bytes.trim_ascii_start());
    if !rest.get(..3).is_some_and(|magic| magic.eq_ignore_ascii_case(b"ply")) {
        return Err(invalid("it does not begin with \"ply\""));
    }
    // A binary body may begin with any byte, so the header's lines end as its first one does.
    let end = if rest[3..].starts_with(b"\r") && !rest[3..].starts_with(b"\r\n") { b'\r' } else { b'\n' };
    while let Some(line) = rest.split_inclusive(|&byte| byte == end).next() {
        rest = &rest[line.len()..];
        let line = line[..line.len().min(1024)].to_ascii_lowercase();
        let mut add = |length, scalar, name: &[u8]| {
            let is_new = |element: &&mut Element| {
                element.properties.iter().all(|property| property.name != name) && element.properties.len() < 1024
            };
            let element = elements
                .last_mut()
                .filter(is_new)
                .ok_or_else(|| invalid("its header has a property twice, or outside an element"))?;
            element.properties.push(Property { name: name.into(), length, scalar });
            Ok::<_, crate::Error>(())
        };
        match words(&line).collect::<Vec<_>>()[..] {
            [b"format", b"ascii", ..] => encoding = Some(Encoding::Ascii),
            [b"format", b"binary_little_endian", ..] => encoding = Some(Encoding::Little),
            [b"format", b"binary_big_endian", ..] => encoding = Some(Encoding::Big),
            [b"property", b"list", length, kind, name, ..] => add(Some(scalar(length)?), scalar(kind)?, name)?,
            [b"property", kind, name, ..] => add(None, scalar(kind)?, name)?,
            [b"element", name, ..] if elements.iter().any(|element| element.name == name) || elements.len() == 1024 => {
                return Err(invalid("its header has an element twice, or too many"));
            }
            [b"element", name, count, ..] => {
                elements.push(Element { name: name.into(), count: number(count)?, properties: Vec::new() })
            }
            [b"end_header", ..] => {
                return Ok((
                    elements,
                    Body {
                        bytes: rest,
                        encoding: encoding.ok_or_else(|| invalid("its header names no known format"))?,
                    },
                ));
            }
            _ => {}
        }
    }
    Err(invalid("its header does not end"))
}

fn scalar(name: &[u8]) -> Result<Scalar> {
    Ok(match name {
        b"char" | b"int8" => Scalar::Signed(1),
        b"short" | b"int16" => Scalar::Signed(2),
        b"int" | b"int32" => Scalar::Signed(4),
        b"uchar" | b"uint8" => Scalar::Unsigned(1),
        b"ushort" | b"uint16" => Scalar::Unsigned(2),
        b"uint" | b"uint32" => Scalar::Unsigned(4),
        b"float" | b"float32" => Scalar::Float(4),
        b"double" | b"float64" => Scalar::Float(8),
        _ => return Err(invalid(format!("its header has the unknown type {:?}", String::from_utf8_lossy(name)))),
    })
}

impl Body<'_> {
    /// Reads the scalars into `row`, and list number `wanted` into `list`.
    fn row(&mut self, element: &Element, wanted: Option<usize>, row: &mut [f64], list: &mut Vec<u32>) -> Result<()> {
        list.clear();
        for (column, Property { length, scalar, .. }) in element.properties.iter().enumerate() {
            row[column] = self.value(length.unwrap_or(*scalar))?;
            for _ in 0..length.map_or(0, |_| row[column] as usize) {
                match self.value(*scalar)? {
                    _ if wanted != Some(column) => {}
                    index if f64::from(index as u32) == index => list.push(index as u32),
                    index => return Err(invalid(format!("the index {index} is out of range"))),
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, scalar: Scalar) -> Result<f64> {
        // Nearly all of a large file is these.
        if let (Encoding::Little, Scalar::Float(4), Some((bytes, rest))) =
            (self.encoding, scalar, self.bytes.split_first_chunk())
        {
            self.bytes = rest;
            return Ok(f32::from_le_bytes(*bytes).into());
        }
        self.any_value(scalar)
    }

    fn any_value(&mut self, scalar: Scalar) -> Result<f64> {
        let ends = || invalid("the file ends there");
        if self.encoding == Encoding::Ascii {
            self.bytes = self.bytes.trim_ascii_start();
            while self.bytes.starts_with(b"#") || self.bytes.starts_with(b"comment") {
                self.bytes = self.bytes[self.bytes.iter().take_while(|byte| !b"\r\n".contains(byte)).count()..]
                    .trim_ascii_start();
            }
            let length = self.bytes.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
            let word = self.bytes.split_off(..length).filter(|word| !word.is_empty()).ok_or_else(ends)?;
            return number(word);
        }
        let (Scalar::Signed(size) | Scalar::Unsigned(size) | Scalar::Float(size)) = scalar;
        let (bytes, append) = (self.bytes.split_off(..size).ok_or_else(ends)?.iter(), |word: u64, &byte: &u8| {
            word << 8 | u64::from(byte)
        });
        let word = if self.encoding == Encoding::Big { bytes.fold(0, append) } else { bytes.rev().fold(0, append) };
        Ok(match scalar {
            Scalar::Signed(_) => ((word << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
            Scalar::Unsigned(_) => word as f64,
            Scalar::Float(4) => f32::from_bits(word as u32).into(),
            Scalar::Float(_) => f64::from_bits(word),
        })
    }
}
