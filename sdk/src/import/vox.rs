//! MagicaVoxel files: chunks of models, a palette, and a scene that places the models. They have +Z up.

use crate::Result;
use crate::input::{check_count, invalid};
use crate::lowpoly::Voxels;
use glam::{Mat3, Vec3};
use std::collections::HashMap;

/// No scene may visit more nodes. It also ends one that holds itself.
const MOST_VISITS: usize = 100_000;

/// The bytes that are left. Each read is `None` past their end.
struct Reader<'a>(&'a [u8]);

/// A visible model, with the turn and the shift that take its cubes' middles to the scene's frame.
type Instance<'a> = (&'a [[u8; 4]], Mat3, Vec3);

enum Node<'a> {
    Transform { child: u32, layer: u32, hidden: bool, turn: Mat3, shift: Vec3 },
    Group(&'a [[u8; 4]]),
    Shape(u32),
}

#[derive(Default)]
struct File<'a> {
    sizes: Vec<Vec3>,
    models: Vec<&'a [[u8; 4]]>,
    palette: &'a [[u8; 4]],
    nodes: HashMap<u32, Node<'a>>,
    hidden_layers: Vec<u32>,
}

impl<'a> Reader<'a> {
    fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(*self.0.split_off(..4)?.first_chunk()?))
    }

    /// A count, and then so many items of `size` bytes.
    fn counted(&mut self, size: usize) -> Option<&'a [u8]> {
        let length = (self.word()? as usize).checked_mul(size)?;
        self.0.split_off(..length)
    }

    fn dictionary(&mut self) -> Option<HashMap<&'a [u8], &'a [u8]>> {
        (0..self.word()?).map(|_| Some((self.counted(1)?, self.counted(1)?))).collect()
    }

    fn is_hidden(&mut self) -> Option<bool> {
        Some(self.dictionary()?.get(&b"_hidden"[..]) == Some(&&b"1"[..]))
    }

    fn transform(&mut self, hidden: bool) -> Option<Node<'a>> {
        let [child, _, layer, _] = [self.word()?, self.word()?, self.word()?, self.word()?];
        let frame = self.dictionary()?;
        let text = |key: &[u8], default| frame.get(key).map_or(Some(default), |bytes| std::str::from_utf8(bytes).ok());
        let shift: Vec<i32> =
            text(b"_t", "0 0 0")?.split_whitespace().map(|number| number.parse().ok()).collect::<Option<_>>()?;
        // Two bits for the column of each of the first two rows' one entry, and then a bit for the sign of each row's.
        let packed: usize = text(b"_r", "4")?.trim().parse().ok()?;
        let columns = [packed & 3, packed >> 2 & 3, 3_usize.checked_sub((packed & 3) + (packed >> 2 & 3))?];
        let [x, y, z] = [0, 1, 2]
            .map(|row| Some(*Vec3::AXES.get(columns[row])? * if packed >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 }));
        let shift = glam::IVec3::from(<[i32; 3]>::try_from(shift).ok()?).as_vec3();
        Some(Node::Transform { child, layer, hidden, turn: Mat3::from_cols(x?, y?, z?).transpose(), shift })
    }
}

impl<'a> File<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (mut file, mut rest) = (Self::default(), Reader(bytes.get(8..)?));
        while let Some(name) = rest.0.split_off(..4) {
            let (length, children) = (rest.word()?, rest.word()?);
            let mut chunk = Reader(rest.0.split_off(..length as usize)?);
            match name {
                b"MAIN" => rest.0 = rest.0.get(..children as usize)?,
                b"SIZE" => file.sizes.push(glam::uvec3(chunk.word()?, chunk.word()?, chunk.word()?).as_vec3()),
                b"XYZI" => file.models.push(chunk.counted(4)?.as_chunks().0),
                b"RGBA" => file.palette = chunk.0.as_chunks().0,
                b"LAYR" => file.hidden_layers.extend(Some(chunk.word()?).filter(|_| chunk.is_hidden() == Some(true))),
                b"nTRN" | b"nGRP" | b"nSHP" => {
                    let (id, hidden) = (chunk.word()?, chunk.is_hidden()?);
                    let node = match name {
                        b"nTRN" => chunk.transform(hidden)?,
                        b"nGRP" => Node::Group(chunk.counted(4)?.as_chunks().0),
                        _ => Node::Shape(chunk.word().and(chunk.word())?),
                    };
                    file.nodes.insert(id, node);
                }
                _ => {}
            }
        }
        Some(file)
    }

    fn instances(&self) -> Option<Vec<Instance<'a>>> {
        // Without a scene, further models are frames of an animation.
        if self.nodes.is_empty() {
            return Some(self.models.iter().take(1).map(|&model| (model, Mat3::IDENTITY, Vec3::ZERO)).collect());
        }
        let (mut pending, mut instances) = (vec![(0, Mat3::IDENTITY, Vec3::ZERO)], Vec::new());
        let mut visits = 0;
        while let Some((id, outer_turn, outer_shift)) = pending.pop() {
            visits += 1;
            match *self.nodes.get(&id).filter(|_| visits + pending.len() <= MOST_VISITS)? {
                Node::Transform { layer, hidden, .. } if hidden || self.hidden_layers.contains(&layer) => {}
                Node::Transform { child, turn, shift, .. } => {
                    pending.push((child, outer_turn * turn, outer_turn * shift + outer_shift))
                }
                Node::Group(children) => {
                    pending.extend(children.iter().map(|&child| (u32::from_le_bytes(child), outer_turn, outer_shift)))
                }
                Node::Shape(model) => {
                    let pivot = (*self.sizes.get(model as usize)? / 2.0).floor();
                    instances.push((*self.models.get(model as usize)?, outer_turn, outer_shift - outer_turn * pivot));
                }
            }
        }
        Some(instances)
    }
}

pub fn read(bytes: &[u8]) -> Result<Voxels> {
    if !bytes.starts_with(b"VOX ") {
        return Err(invalid("it is no MagicaVoxel file: it does not start with \"VOX \""));
    }
    let file = File::parse(bytes).ok_or_else(|| invalid("it is cut short, or one of its chunks is damaged"))?;
    let instances =
        file.instances().ok_or_else(|| invalid(format!("its scene is damaged, or has over {MOST_VISITS} nodes")))?;
    check_count(instances.iter().map(|(model, ..)| model.len()).sum(), Voxels::MAX_CELLS, "voxels")?;
    let palette = file.palette;
    Voxels::of_cubes(instances.iter().flat_map(|&(model, turn, shift)| {
        model.iter().map(move |&[x, y, z, entry]| {
            let middle = turn * (Vec3::from([x, y, z].map(f32::from)) + 0.5) + shift;
            let colour =
                palette.get(usize::from(entry.wrapping_sub(1))).map(|&[red, green, blue, _]| [red, green, blue]);
            (crate::Up::Z.upright(middle) - 0.5, colour)
        })
    }))
}
