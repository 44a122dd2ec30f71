//! Buffers, views and accessors: plain, sparse, quantised or compressed with meshoptimizer. Each is decoded once.

use super::document::{Accessor, Place, View};
use super::{File, item};
use crate::Result;
use crate::import::Companions;
use crate::import::collector::MAX_VERTICES;
use crate::import::texture::Texture;
use crate::input::invalid;
use base64::prelude::*;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// Accessors may overlap or be all zeros, so the file's size does not bound what they decode to.
const MAX_VALUES: usize = 10 * MAX_VERTICES;
/// No meshopt codec expands its input more.
const MAX_EXPANSION: usize = 1024;

/// An accessor's components, row by row, as the bits of `f32`, or as they are if they are indices.
#[derive(Clone)]
pub struct Rows {
    pub values: Rc<Vec<u32>>,
    width: usize,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// The first `N` components of a row.
    pub fn get<const N: usize>(&self, row: usize) -> Option<[f32; N]> {
        Some(self.values.get(row * self.width..(row + 1) * self.width)?.first_chunk()?.map(f32::from_bits))
    }
}

type Bytes<'a> = Rc<Cow<'a, [u8]>>;
type ReadComponent = fn(&[u8]) -> f64;

pub struct Data<'a, 'b> {
    file: &'a File<'a>,
    companions: Companions<'b>,
    buffers: HashMap<usize, Bytes<'a>>,
    views: HashMap<usize, (Bytes<'a>, Range<usize>)>,
    accessors: HashMap<(usize, bool), Rows>,
    images: HashMap<usize, Option<Rc<Texture>>>,
    decoded: usize,
}

impl<'a, 'b> Data<'a, 'b> {
    pub fn new(file: &'a File<'a>, companions: Companions<'b>) -> Self {
        let (buffers, views, accessors, images) = Default::default();
        Self { file, companions, buffers, views, accessors, images, decoded: 0 }
    }

    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return BASE64_STANDARD.decode(data).map_err(|cause| invalid(format!("a data URI is damaged: {cause}")));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let shown: String = name.chars().take(200).collect();
        (self.companions)(&name).ok_or_else(|| invalid(format!("its buffer {shown:?} is missing, or may not be read")))
    }

    fn stored(&mut self, view: &View) -> Result<(Bytes<'a>, Range<usize>)> {
        if !self.buffers.contains_key(&view.buffer) {
            let bytes = match &item(&self.file.document.buffers, view.buffer, "buffer")?.uri {
                Some(uri) => self.fetch(uri)?.into(),
                None => self.file.binary.into(),
            };
            self.buffers.insert(view.buffer, Rc::new(bytes));
        }
        let (buffer, range) =
            (&self.buffers[&view.buffer], view.byte_offset..view.byte_offset.saturating_add(view.byte_length));
        buffer
            .get(range.clone())
            .map(|_| (buffer.clone(), range))
            .ok_or_else(|| invalid("a buffer view lies outside its buffer"))
    }

    fn view(&mut self, index: usize) -> Result<(Bytes<'a>, Range<usize>)> {
        let view = item(&self.file.document.buffer_views, index, "buffer view")?;
        let Some(compressed) = &view.extensions.meshopt else { return self.stored(view) };
        if !self.views.contains_key(&index) {
            let (buffer, range) = self.stored(compressed)?;
            self.spend(compressed.count.saturating_mul(compressed.byte_stride.unwrap_or(0)) / 4)?;
            let bytes = expand(compressed, &buffer[range]).ok_or_else(|| invalid("its meshopt data is damaged"))?;
            let range = 0..bytes.len();
            self.views.insert(index, (Rc::new(bytes.into()), range));
        }
        Ok(self.views[&index].clone())
    }

    fn spend(&mut self, values: usize) -> Result<()> {
        self.decoded = self.decoded.saturating_add(values);
        crate::input::check_count(self.decoded, MAX_VALUES, "or more values in its accessors")
    }

    /// A texture that is missing or in another format only loses its colours.
    pub fn image(&mut self, index: usize) -> Option<Rc<Texture>> {
        if !self.images.contains_key(&index) {
            let image = self.file.document.images.get(index)?;
            let texture = match (image.buffer_view, &image.uri) {
                (Some(view), _) => self.view(view).ok().and_then(|(buffer, range)| Texture::decode(&buffer[range])),
                (None, uri) => uri.as_ref().and_then(|uri| Texture::decode(&self.fetch(uri).ok()?)),
            };
            self.images.insert(index, texture.map(Rc::new));
        }
        self.images[&index].clone()
    }

    pub fn accessor(&mut self, index: usize, as_indices: bool) -> Result<Rows> {
        if !self.accessors.contains_key(&(index, as_indices)) {
            let accessor = item(&self.file.document.accessors, index, "accessor")?;
            let rows =
                self.decode(accessor, as_indices).map_err(|cause| invalid(format!("accessor {index}: {cause}")))?;
            self.accessors.insert((index, as_indices), rows);
        }
        Ok(self.accessors[&(index, as_indices)].clone())
    }

    fn decode(&mut self, accessor: &Accessor, as_indices: bool) -> Result<Rows> {
        let width = 1 + ["SCALAR", "VEC2", "VEC3", "VEC4"]
            .iter()
            .position(|&shape| shape == accessor.shape)
            .ok_or_else(|| invalid("it is no scalar or vector"))?;
        let (component, count) = (accessor.place.component_type, accessor.count);
        let convert = |value: f64, largest: f64| match (as_indices, accessor.normalized) {
            (true, _) => value as u32,
            (false, true) => ((value / largest).max(-1.0) as f32).to_bits(),
            (false, false) => (value as f32).to_bits(),
        };
        self.spend(count.saturating_mul(width))?;
        let mut values = match accessor.place.buffer_view {
            Some(_) => self.components(&accessor.place, component, [count, width], &convert)?,
            None => vec![0; count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let rows =
                self.components(&sparse.indices, sparse.indices.component_type, [sparse.count, 1], &|value, _| {
                    value as u32
                })?;
            let replacements = self.components(&sparse.values, component, [sparse.count, width], &convert)?;
            for (row, replacement) in rows.into_iter().map(|row| row as usize).zip(replacements.chunks(width)) {
                values
                    .get_mut(row * width..(row + 1) * width)
                    .ok_or_else(|| invalid("a sparse index is out of range"))?
                    .copy_from_slice(replacement);
            }
        }
        Ok(Rows { values: values.into(), width })
    }

    /// `convert` gets each value, and the largest that its type holds.
    fn components(
        &mut self,
        place: &Place,
        component: u32,
        [count, width]: [usize; 2],
        convert: &dyn Fn(f64, f64) -> u32,
    ) -> Result<Vec<u32>> {
        let (size, largest, read): (usize, f64, ReadComponent) = match component {
            5120 => (1, 127.0, |bytes| (bytes[0] as i8).into()),
            5121 => (1, 255.0, |bytes| bytes[0].into()),
            5122 => (2, 32767.0, |bytes| i16::from_le(bytemuck::pod_read_unaligned(bytes)).into()),
            5123 => (2, 65535.0, |bytes| u16::from_le(bytemuck::pod_read_unaligned(bytes)).into()),
            5125 => (4, 1.0, |bytes| u32::from_le(bytemuck::pod_read_unaligned(bytes)).into()),
            5126 => (4, 1.0, |bytes| f32::from_bits(u32::from_le(bytemuck::pod_read_unaligned(bytes))).into()),
            _ => return Err(invalid(format!("it has the unknown component type {component}"))),
        };
        let view = place.buffer_view.ok_or_else(|| invalid("it lacks a buffer view"))?;
        let (buffer, range) = self.view(view)?;
        let stride = self.file.document.buffer_views[view].byte_stride.unwrap_or(0).max(size * width);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size * width));
        let bytes = buffer[range]
            .get(place.byte_offset..)
            .and_then(|bytes| bytes.get(..length))
            .ok_or_else(|| invalid("it lies outside its buffer view"))?;
        Ok(bytes
            .chunks(stride)
            .flat_map(|row| row[..size * width].chunks(size))
            .map(|bytes| convert(read(bytes), largest))
            .collect())
    }
}

/// The octahedral filter is for normals, which are not read.
fn expand(view: &View, encoded: &[u8]) -> Option<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride?);
    let length = count.checked_mul(stride).filter(|&length| length <= MAX_EXPANSION * encoded.len())?;
    if view.mode == "ATTRIBUTES" && (4..=256).contains(&stride) && stride.is_multiple_of(4) {
        let mut words = vec![0_u32; length / 4];
        vertexcodec::decode_vertex_buffer(bytemuck::cast_slice_mut(&mut words), count, stride, encoded).ok()?;
        match (view.filter.as_str(), stride) {
            ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(bytemuck::cast_slice_mut(&mut words)),
            ("COLOR", 8) => vertexfilter::decode_filter_color16(bytemuck::cast_slice_mut(&mut words)),
            ("QUATERNION", 8) => vertexfilter::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
            _ => {}
        }
        return Some(bytemuck::cast_slice(&words).to_vec());
    }
    let mut indices = vec![0_u32; if matches!(stride, 2 | 4) { count } else { return None }];
    match view.mode.as_str() {
        "TRIANGLES" if count.is_multiple_of(3) => indexcodec::decode_index_buffer(&mut indices, encoded).ok()?,
        "INDICES" => indexcodec::decode_index_sequence(&mut indices, encoded).ok()?,
        _ => return None,
    }
    Some(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}
