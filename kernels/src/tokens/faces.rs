//! Faces grow from open edges. A patch starts with one whole face; each later face starts on the oldest edge that has
//! no face on its other side, so only its other corners are tokens. A sequence without border tokens is closed.

use super::{Draw, MAX_VERTICES, PALETTE, WAVES, waves};
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;

/// A vertex that faces may use.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    /// On the lattice.
    pub position: [u8; 3],
    /// Faces never join two parts.
    pub part: u8,
    /// The vertex of its part that is its mirror image, or [`MAX_VERTICES`].
    pub image: u32,
}

/// A corner of a face, and the half-edge that leaves it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// The corner's vertex.
    pub from: u8,
    /// The next corner's.
    pub to: u8,
    /// The previous corner's.
    before: u8,
    /// The face's place in the palette.
    pub colour: u8,
    /// Half-edges pair up only within one patch.
    pub patch: u16,
    state: u8,
    /// 1 for the last corner of a face.
    pub ends_face: u8,
}

const OPEN: u8 = 0;
const PAIRED: u8 = 1;
const BORDER: u8 = 2;

/// One token, without its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The next corner.
    Corner(usize),
    /// The last corner.
    Close(usize),
    /// The stop, between patches. On an open edge, it is a border.
    Nothing,
}

impl Choice {
    /// How many there are.
    pub const COUNT: usize = 2 * MAX_VERTICES + 1;

    /// Its number, below [`Choice::COUNT`].
    pub fn number(self) -> usize {
        match self {
            Self::Corner(vertex) => 2 * vertex,
            Self::Close(vertex) => 2 * vertex + 1,
            Self::Nothing => Self::COUNT - 1,
        }
    }

    /// The token that also gives a closed face its colour.
    pub fn token(self, colour: u8) -> u32 {
        self.number() as u32 | u32::from(colour) << 16
    }

    /// The choice in a token.
    pub fn of(token: u32) -> Self {
        match token as usize & 0xffff {
            number if number >= Self::COUNT - 1 => Self::Nothing,
            number if number % 2 == 0 => Self::Corner(number / 2),
            number => Self::Close(number / 2),
        }
    }
}

/// What may come next in a [`FaceSequence`].
pub struct Options {
    /// For each vertex, whether it may be the next corner, and whether the last.
    pub valid: [[bool; 2]; MAX_VERTICES],
    /// Whether [`Choice::Nothing`] is valid.
    pub may_skip: bool,
    /// For each vertex, [`FaceSequence::HINTS`] bits about how it would fit.
    pub hints: [u16; MAX_VERTICES],
}

/// The faces of a mesh whose vertices are known.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FaceSequence {
    /// How it is sampled.
    pub draw: Draw,
    /// 1 if faces have colours and no border is sampled. Scripted borders then open again when the script ends.
    closed: u32,
    point_count: u32,
    corner_count: u32,
    /// Where the current face's corners start, how many it has, and its first and latest vertex.
    face_start: u32,
    face_length: u32,
    first: u32,
    current: u32,
    /// The corner whose open edge the face starts on; for a patch's first face, the latest corner.
    across: u32,
    patch: u32,
    patches: u32,
    patch_vertex: u32,
    points: [Point; MAX_VERTICES],
    corners: [Corner; FaceSequence::MAX_CORNERS],
    /// The tokens, from [`Choice::token`].
    pub tokens: [u32; FaceSequence::MAX_TOKENS],
    /// Added to the logit of each colour.
    pub colour_bias: [f32; PALETTE],
}

impl FaceSequence {
    /// The length cap.
    pub const MAX_TOKENS: usize = 3 * MAX_VERTICES;
    const MAX_CORNERS: usize = 6 * MAX_VERTICES;
    /// The bits of a hint.
    pub const HINTS: usize = 16;
    /// The width of a vertex's key.
    pub const KEY: usize = 64;
    /// What a network says about the next corner, and again about the last: a query, hint weights and a bias.
    pub const POINTER: usize = Self::KEY + Self::HINTS + 1;
    /// Both pointers, the logit of [`Choice::Nothing`], a bonus for the neighbour's colour, one for every colour that
    /// has been used, and each colour's logit.
    pub const SCORES: usize = 2 * Self::POINTER + 3 + PALETTE;
    /// The length of [`FaceSequence::features`].
    pub const FEATURES: usize = 12 + 3 * WAVES;

    /// A sequence that starts with the `script`.
    ///
    /// # Panics
    /// If there are more than [`MAX_VERTICES`] points or [`FaceSequence::MAX_TOKENS`] tokens.
    pub fn new(draw: Draw, points: &[Point], script: &[u32], closed: bool) -> Self {
        let draw = Draw { scripted: script.len() as u32, ..draw };
        let mut sequence = Self { draw, closed: closed.into(), point_count: points.len() as u32, ..Self::zeroed() };
        sequence.points[..points.len()].copy_from_slice(points);
        sequence.tokens[..script.len()].copy_from_slice(script);
        sequence
    }

    /// The corners so far, face by face.
    pub fn corners(&self) -> &[Corner] {
        &self.corners[..self.corner_count as usize]
    }

    /// The colours of the finished faces, with repeats.
    pub fn colours(&self) -> impl Iterator<Item = u8> {
        self.corners[..self.face_start as usize].iter().map(|corner| corner.colour)
    }

    /// The first two vertices of the face that starts on an open edge, if one has only just done so.
    pub fn open_edge(&self) -> Option<[usize; 2]> {
        let is_on_edge = self.face_length == 2 && self.corners[self.face_start as usize].state == PAIRED;
        is_on_edge.then_some([self.first as usize, self.current as usize])
    }

    /// Whether the current patch has this half-edge.
    pub fn has_edge(&self, from: usize, to: usize) -> bool {
        self.in_patch().any(|corner| usize::from(corner.from) == from && usize::from(corner.to) == to)
    }

    fn in_patch(&self) -> impl Iterator<Item = &Corner> {
        self.corners().iter().filter(|corner| u32::from(corner.patch) == self.patch)
    }

    /// The colour of the face across the starting edge, or of the previous face.
    pub fn neighbour_colour(&self) -> Option<u8> {
        (self.closed == 1 && self.face_start > 0).then_some(self.corners[self.across as usize].colour)
    }

    /// The face's first, previous and latest vertex, and one of its neighbour's.
    pub fn focus(&self) -> [usize; 4] {
        let latest = self.corners().last().filter(|_| self.face_length > 1);
        let previous = latest.map_or(self.current, |corner| corner.from.into());
        [self.first, previous, self.current, self.corners[self.across as usize].before.into()].map(|at| at as usize)
    }

    /// Describes the current face. A colour of the `palette` is three sRGB bytes, red lowest.
    pub fn features(&self, palette: &[u32], output: &mut [f32]) {
        output.fill(0.0);
        output[(self.face_length as usize).min(8)] = 1.0;
        output[9] = f32::from(self.face_length > 1 && self.corners[self.face_start as usize].state == PAIRED);
        output[10] = self.closed as f32;
        if let Some(colour) = self.neighbour_colour() {
            output[11] = 1.0;
            for (channel, output) in
                palette[usize::from(colour)].to_le_bytes().iter().zip(output[12..].as_chunks_mut().0)
            {
                *output = waves(f32::from(*channel) - 127.0);
            }
        }
    }

    /// The validity masks and the hints.
    pub fn options(&self) -> Options {
        let points = &self.points[..self.point_count as usize];
        let mut options = Options { valid: [[false; 2]; MAX_VERTICES], may_skip: false, hints: [0; MAX_VERTICES] };
        let mut unused = [true; MAX_VERTICES];
        self.corners().iter().for_each(|corner| unused[usize::from(corner.from)] = false);
        let lowest_unused = unused.iter().position(|&unused| unused).unwrap_or(MAX_VERTICES);
        for (vertex, hint) in options.hints[..points.len()].iter_mut().enumerate() {
            *hint = u16::from(unused[vertex]) | u16::from(vertex == lowest_unused) << 1;
        }
        if self.face_length == 0 {
            options.may_skip = lowest_unused >= points.len();
            let starts = self.patch_vertex as usize..points.len().min(lowest_unused + 1);
            options.valid[starts].fill([true, false]);
            return options;
        }
        options.may_skip = self.closed == 0 && self.open_edge().is_some();
        for (point, valid) in points.iter().zip(&mut options.valid) {
            let is_near = point.part == points[self.first as usize].part;
            *valid = [is_near, is_near && self.face_length > 1];
        }
        self.apply_edges(&mut options);
        self.apply_geometry(&mut options);
        options
    }

    /// No face repeats a vertex, and no patch a half-edge.
    fn apply_edges(&self, Options { valid, hints, .. }: &mut Options) {
        let (first, current) = (self.first as usize, self.current as usize);
        let image = |vertex: usize| self.points[vertex].image as usize;
        let mut hint = |vertex: usize, bit: u16, applies: bool| {
            if applies && vertex < MAX_VERTICES {
                hints[vertex] |= 1 << bit;
            }
        };
        for corner in self.in_patch() {
            let (from, to, is_open) = (usize::from(corner.from), usize::from(corner.to), corner.state != PAIRED);
            hint(from, 2, is_open && to == current);
            hint(to, 3, is_open && from == first);
            hint(from, 4, is_open);
            hint(image(from), 5, to == image(current));
            hint(image(to), 6, from == image(first));
            if from == current {
                valid[to] = [false; 2];
            }
            valid[from][1] &= to != first;
        }
        valid[current] = [false; 2];
        for corner in &self.corners()[self.face_start as usize..] {
            valid[usize::from(corner.from)] = [false; 2];
        }
    }

    fn apply_geometry(&self, Options { valid, hints, .. }: &mut Options) {
        let origin = self.points[self.first as usize].position;
        let at = |vertex: usize| -> Whole {
            from_fn(|axis| i32::from(self.points[vertex].position[axis]) - i32::from(origin[axis]))
        };
        let [_, previous, current, _] = self.focus().map(at);
        let face = &self.corners()[self.face_start as usize..];
        let fan = face.iter().map(|corner| cross(at(corner.from.into()), at(corner.to.into())));
        let normal = fan.fold([0; 3], |sum, part| from_fn(|axis| sum[axis] + part[axis]));
        let candidates = || (0..self.point_count as usize).filter(|&vertex| valid[vertex][0]);
        // Gift wrapping: the plane through the latest edge that has every candidate behind it.
        let (edge, mut wrap) = (less(current, previous), [0; 3]);
        for vertex in candidates() {
            if wrap == [0; 3] || dot(wrap, less(at(vertex), current)) > 0 {
                wrap = cross(edge, less(at(vertex), current));
            }
        }
        for vertex in candidates() {
            let (from_first, from_current) = (at(vertex), less(at(vertex), current));
            let is_along_axis = |offset: Whole| offset.iter().filter(|&&step| step != 0).count() == 1;
            let misfit = less(from_first, edge);
            let fits = [
                is_on_plane(normal, from_first),
                is_on_plane(wrap, from_current),
                dot(misfit, misfit) <= 3,
                is_along_axis(from_current),
                is_along_axis(from_first),
            ];
            let distance = (1 + dot(from_first, from_first) + dot(from_current, from_current)).ilog2().clamp(3, 18) - 3;
            hints[vertex] |=
                (7..).zip(fits).fold((distance as u16) << 12, |bits, (bit, fits)| bits | u16::from(fits) << bit);
        }
    }

    /// Appends a valid token.
    pub fn push(&mut self, token: u32) {
        self.tokens[self.draw.count as usize] = token;
        self.draw.count += 1;
        match (Choice::of(token), self.face_length) {
            (Choice::Nothing, 0) => return self.draw.status = Draw::STOPPED,
            (Choice::Nothing, _) => {
                self.corner_count = self.face_start;
                self.corners[self.across as usize].state = BORDER;
                self.start_face();
            }
            (Choice::Corner(vertex) | Choice::Close(vertex), 0) => {
                (self.first, self.current, self.patch_vertex) = (vertex as u32, vertex as u32, vertex as u32);
                (self.face_length, self.patch) = (1, self.patches);
                self.patches += 1;
            }
            (Choice::Corner(vertex), _) => self.extend_face(vertex as u32),
            (Choice::Close(vertex), _) => {
                self.extend_face(vertex as u32);
                self.extend_face(self.first);
                let face = &mut self.corners[self.face_start as usize..self.corner_count as usize];
                face.iter_mut().for_each(|corner| corner.colour = (token >> 16) as u8);
                (face[0].before, face[face.len() - 1].ends_face) = (vertex as u8, 1);
                self.start_face();
            }
        }
        if self.draw.count as usize == Self::MAX_TOKENS || self.corner_count as usize + 3 > Self::MAX_CORNERS {
            self.draw.status = Draw::STUCK;
        }
    }

    fn extend_face(&mut self, vertex: u32) {
        let (from, to, patch) = (self.current as u8, vertex as u8, self.patch as u16);
        let before = self.focus()[1] as u8;
        let mut corners = self.corners[..self.corner_count as usize].iter_mut();
        let twin = corners.find(|corner| (corner.from, corner.to, corner.patch) == (to, from, patch));
        let state = twin.map(|twin| twin.state = PAIRED).map_or(OPEN, |()| PAIRED);
        self.corners[self.corner_count as usize] = Corner { from, to, before, colour: 0, patch, state, ends_face: 0 };
        self.corner_count += 1;
        self.face_length += 1;
        self.current = vertex;
    }

    fn start_face(&mut self) {
        (self.face_start, self.face_length, self.across) = (self.corner_count, 0, self.corner_count - 1);
        let reopens = self.closed == 1 && self.draw.count >= self.draw.scripted;
        let is_open = |corner: &Corner| corner.state == OPEN || (reopens && corner.state == BORDER);
        if let Some(across) = self.corners().iter().position(is_open) {
            let Corner { from, to, patch, .. } = self.corners[across];
            (self.across, self.patch, self.face_length) = (across as u32, patch.into(), 1);
            (self.first, self.current) = (to.into(), to.into());
            self.extend_face(from.into());
        }
    }
}

type Whole = [i32; 3];

fn less(a: Whole, b: Whole) -> Whole {
    from_fn(|axis| a[axis] - b[axis])
}

// Only a face that winds round many times overflows, and then wraps as WGSL does.
fn dot(a: Whole, b: Whole) -> i32 {
    (0..3).fold(0, |sum: i32, axis| sum.wrapping_add(a[axis].wrapping_mul(b[axis])))
}

fn cross(a: Whole, b: Whole) -> Whole {
    from_fn(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}

/// Within what rounding to the lattice explains.
fn is_on_plane(normal: Whole, offset: Whole) -> bool {
    dot(normal, offset).unsigned_abs() < normal.iter().map(|part| part.unsigned_abs()).sum()
}
