//! A glTF buffer with its views and accessors: plain floats, or quantised and compressed with meshoptimizer's codecs.

use crate::geometry::Bounds;
use glam::Vec3;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::{Value, json};

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const POSITION_BITS: u32 = 14;
/// `EXT_meshopt_compression` allows only this version of the vertex codec.
const VERTEX_CODEC: i32 = 0;

/// Quantised positions are whole numbers of `step` from `origin`.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub origin: Vec3,
    pub step: f32,
}

impl Lattice {
    pub fn over(bounds: Bounds) -> Self {
        Self { origin: bounds.min, step: bounds.size().max_element() / ((1 << POSITION_BITS) - 1) as f32 }
    }
}

#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
    /// The length of the buffer that compressed views are decoded into.
    pub decoded_length: usize,
}

impl Buffer {
    fn store(&mut self, bytes: &[u8]) -> Value {
        let range = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        range
    }

    /// A view of bytes as they are.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = self.store(bytes);
        self.views.push(view);
        self.views.len() - 1
    }

    fn compressed_view(&mut self, encoded: &[u8], mode: &str, count: usize, stride: usize, filter: Option<&str>) {
        let mut source = self.store(encoded);
        (source["mode"], source["count"], source["byteStride"]) = (mode.into(), count.into(), stride.into());
        if let Some(filter) = filter {
            source["filter"] = filter.into();
        }
        let extensions = json!({ "EXT_meshopt_compression": source });
        let length = count * stride;
        self.views.push(
            json!({ "buffer": 1, "byteOffset": self.decoded_length, "byteLength": length, "extensions": extensions }),
        );
        self.decoded_length += length.next_multiple_of(4);
    }

    /// An accessor of the latest view.
    fn accessor(&mut self, target: u32, component: u32, count: usize, width: usize) -> usize {
        let view = self.views.len() - 1;
        self.views[view]["target"] = target.into();
        let kind = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }));
        self.accessors.len() - 1
    }

    fn packed<T: bytemuck::Pod>(&mut self, values: &[T], component: u32, width: usize, filter: Option<&str>) -> usize {
        let (count, stride) = (values.len(), size_of::<T>());
        let mut encoded = vec![0; vertexcodec::encode_vertex_buffer_bound(count, stride)];
        let length = vertexcodec::encode_vertex_buffer_level(
            &mut encoded,
            bytemuck::cast_slice(values),
            count,
            stride,
            2,
            VERTEX_CODEC,
        );
        self.compressed_view(&encoded[..length], "ATTRIBUTES", count, stride, filter);
        let view = self.views.len() - 1;
        self.views[view]["byteStride"] = stride.into();
        self.accessor(ARRAY_BUFFER, component, count, width)
    }

    fn normalised(&mut self, accessor: usize) -> usize {
        self.accessors[accessor]["normalized"] = true.into();
        accessor
    }

    fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.view(bytemuck::cast_slice(values.as_flattened()));
        self.accessor(ARRAY_BUFFER, FLOAT, values.len(), N)
    }

    pub fn positions(&mut self, positions: &[[f32; 3]], lattice: Option<Lattice>) -> usize {
        let quantise =
            |point: Vec3| lattice.map_or(point, |Lattice { origin, step }| ((point - origin) / step).round());
        let stored = positions.iter().map(|&position| quantise(position.into()));
        let accessor = if lattice.is_some() {
            let padded: Vec<[u16; 4]> = stored.clone().map(|point| point.as_u16vec3().extend(0).into()).collect();
            self.packed(&padded, UNSIGNED_SHORT, 3, None)
        } else {
            self.floats(positions)
        };
        let Bounds { min, max } = Bounds::of(stored);
        let limits = |corner: Vec3| {
            if lattice.is_some() { json!(corner.as_uvec3().to_array()) } else { json!(corner.to_array()) }
        };
        (self.accessors[accessor]["min"], self.accessors[accessor]["max"]) = (limits(min), limits(max));
        accessor
    }

    /// Normals, or tangents with their signs.
    pub fn directions<const N: usize>(&mut self, directions: &[[f32; N]], compress: bool) -> usize {
        if !compress {
            return self.floats(directions);
        }
        let padded: Vec<f32> =
            directions.iter().flat_map(|d| (0..4).map(|at| d.get(at).copied().unwrap_or(0.0))).collect();
        let mut octahedral = vec![[0; 4]; directions.len()];
        vertexfilter::encode_filter_oct8(octahedral.as_flattened_mut(), 8, &padded);
        let accessor = self.packed(&octahedral, BYTE, N, Some("OCTAHEDRAL"));
        self.normalised(accessor)
    }

    /// Palette UVs take a byte each, which is plenty to hit a swatch.
    pub fn uvs(&mut self, uvs: &[[f32; 2]], compress: bool, coarse: bool) -> usize {
        let accessor = match (compress, coarse) {
            (false, _) => return self.floats(uvs),
            (true, true) => {
                let bytes: Vec<[u8; 4]> =
                    uvs.iter().map(|&[u, v]| [u, v, 0.0, 0.0].map(|x| (x * 255.0).round() as u8)).collect();
                self.packed(&bytes, UNSIGNED_BYTE, 2, None)
            }
            (true, false) => {
                self.packed(&uvs.iter().map(|uv| uv.map(to_short)).collect::<Vec<_>>(), UNSIGNED_SHORT, 2, None)
            }
        };
        self.normalised(accessor)
    }

    /// Eight bits would band dark linear colours.
    pub fn colours(&mut self, colours: &[[f32; 3]], compress: bool) -> usize {
        if !compress {
            return self.floats(colours);
        }
        let shorts: Vec<[u16; 4]> =
            colours.iter().map(|&[red, green, blue]| [red, green, blue, 0.0].map(to_short)).collect();
        let accessor = self.packed(&shorts, UNSIGNED_SHORT, 3, None);
        self.normalised(accessor)
    }

    pub fn indices(&mut self, indices: &[u32], vertices: usize, compress: bool) -> usize {
        // Index 65,535 restarts a primitive, so it cannot name a vertex.
        let (component, size) = if vertices <= usize::from(u16::MAX) { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        if compress {
            let mut encoded = vec![0; indexcodec::encode_index_buffer_bound(indices.len(), vertices)];
            let length = indexcodec::encode_index_buffer(&mut encoded, indices);
            self.compressed_view(&encoded[..length], "TRIANGLES", indices.len(), size, None);
        } else {
            self.view(&indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect::<Vec<_>>());
        }
        self.accessor(ELEMENT_ARRAY_BUFFER, component, indices.len(), 1)
    }
}

fn to_short(fraction: f32) -> u16 {
    (fraction * 65535.0).round() as u16
}
