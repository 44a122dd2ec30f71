//! Wavefront OBJ, with colours from vertices or from MTL. A missing MTL or texture only loses its colours.

use super::collector::{Collector, MAX_VERTICES, from_linear, from_numbers};
use super::text::{keyword, lines, number, numbers, on_line, words};
use super::texture::Texture;
use super::{Companions, without_bom};
use crate::geometry::Colour;
use crate::input::{check_count, invalid};
use crate::{MAX_ELEMENTS, Result};
use glam::{DVec3, Vec2};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

#[derive(Clone, Default)]
struct Material {
    diffuse: Option<Colour>,
    texture_file: Option<String>,
}

struct Reader<'a> {
    companions: Companions<'a>,
    collector: Collector,
    paints: Vec<DVec3>,
    uvs: Vec<Vec2>,
    corners: Vec<u32>,
    libraries: HashSet<String>,
    materials: HashMap<Vec<u8>, Material>,
    textures: HashMap<String, Option<Rc<Texture>>>,
    current: (Option<Colour>, Option<Rc<Texture>>),
}

pub fn read(bytes: &[u8], companions: Companions) -> Result<Collector> {
    // No shorter file can pass a limit by its number of lines.
    if bytes.len() > 8 * MAX_ELEMENTS {
        let count = |wanted: &[u8]| lines(bytes).filter(|(_, line)| keyword(line).0 == wanted).count();
        check_count(count(b"f"), MAX_ELEMENTS, "faces")?;
        check_count(count(b"v"), MAX_VERTICES, "vertices")?;
    }
    let (paints, uvs, corners, libraries, materials, textures, current) = Default::default();
    let mut reader = Reader {
        companions,
        collector: Collector::default(),
        paints,
        uvs,
        corners,
        libraries,
        materials,
        textures,
        current,
    };
    let mut continued = Vec::new();
    for (number, line) in lines(bytes) {
        match line.strip_suffix(b"\\") {
            Some(start) => continued.extend(start.iter().chain(b" ")),
            None if continued.is_empty() => reader.statement(line).map_err(on_line(number))?,
            None => reader.statement(&[&std::mem::take(&mut continued), line].concat()).map_err(on_line(number))?,
        }
    }
    let are_bytes = reader.paints.iter().any(|paint| paint.max_element() > 1.5);
    reader.collector.vertex_colours = reader.paints.iter().map(|&paint| from_numbers(paint, are_bytes)).collect();
    Ok(reader.collector)
}

impl Reader<'_> {
    fn statement(&mut self, line: &[u8]) -> Result<()> {
        match keyword(line) {
            (b"v", rest) => {
                let (values, count) = numbers::<6>(rest, 3)?;
                if count == 6 && self.paints.len() == self.collector.positions.len() {
                    self.paints.push(DVec3::from_slice(&values[3..]));
                }
                self.collector.positions.push(DVec3::from_slice(&values));
            }
            (b"vt", rest) => {
                let ([u, v], _) = numbers(rest, 1)?;
                self.uvs.push(Vec2::new(u as f32, -v as f32));
            }
            (b"f", rest) => self.face(rest)?,
            (b"mtllib", rest) => {
                // The rest is one name with spaces, or several without.
                for name in [rest].into_iter().chain(words(rest)).map(|name| String::from_utf8_lossy(name).into_owned())
                {
                    if let Some(library) =
                        self.libraries.insert(name.clone()).then(|| (self.companions)(&name)).flatten()
                    {
                        self.materials.extend(materials(without_bom(&library)));
                    }
                }
            }
            (b"usemtl", name) => {
                let Material { diffuse, texture_file } = self.materials.get(name).cloned().unwrap_or_default();
                self.current = (diffuse, texture_file.and_then(|file| self.texture(file)));
            }
            _ => {}
        }
        Ok(())
    }

    /// Options may come before the name, and artists' files often keep a path from another machine.
    fn texture(&mut self, file: String) -> Option<Rc<Texture>> {
        let load = |file: &String| {
            let names = [Some(&file[..]), file.rsplit(' ').next(), file.rsplit(['/', '\\']).next()];
            Texture::decode(&names.into_iter().flatten().find_map(&mut *self.companions)?).map(Rc::new)
        };
        self.textures.entry(file).or_insert_with_key(load).clone()
    }

    fn face(&mut self, text: &[u8]) -> Result<()> {
        let resolve = |word: &[u8], count: usize| match number::<i64>(word)? {
            index @ 1..=0xffff_ffff => Ok(index as u32 - 1),
            index if index < 0 && index >= -(count as i64) => Ok((count as i64 + index) as u32),
            index => Err(invalid(format!("the index {index} is out of range"))),
        };
        let (mut uv_sum, mut uv_count) = (Vec2::ZERO, 0.0);
        self.corners.clear();
        for corner in words(text) {
            let mut indices = corner.split(|&byte| byte == b'/');
            self.corners.push(resolve(indices.next().unwrap_or_default(), self.collector.positions.len())?);
            let uv = self
                .current
                .1
                .as_ref()
                .and(indices.next())
                .and_then(|uv| self.uvs.get(resolve(uv, self.uvs.len()).ok()? as usize));
            uv.inspect(|&&uv| (uv_sum, uv_count) = (uv_sum + uv, uv_count + 1.0));
        }
        let textured = self.current.1.as_ref().filter(|_| uv_count > 0.0).map(|texture| texture.at(uv_sum / uv_count));
        self.collector.add_face(&self.corners, textured.or(self.current.0.filter(|_| self.paints.is_empty())))
    }
}

fn materials(bytes: &[u8]) -> Vec<(Vec<u8>, Material)> {
    let mut materials: Vec<(Vec<u8>, Material)> = Vec::new();
    for (word, rest) in lines(bytes).map(|(_, line)| keyword(line)) {
        match (&word.to_ascii_lowercase()[..], materials.last_mut()) {
            (b"newmtl", _) => materials.push((rest.into(), Material::default())),
            (b"kd", Some((_, material))) => {
                material.diffuse =
                    numbers(rest, 3).ok().map(|(channels, _)| from_linear(DVec3::from(channels).as_vec3()));
            }
            (b"map_kd", Some((_, material))) => material.texture_file = Some(String::from_utf8_lossy(rest).into()),
            _ => {}
        }
    }
    materials
}
