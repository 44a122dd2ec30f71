//! Procedural families, which fill out the classes that art covers thinly. They exist only as training data.
//!
//! Props stand on y = 0 and face +Z. Parts simply overlap: only the visible surface is sampled.

mod airplanes;
mod barrels;
mod cabinets;
mod cars;
mod chairs;
mod crates;
mod lamp;
mod paint;
mod parts;
mod rocks;
mod sofas;
mod tables;
mod trees;
mod vessels;

use crate::lowpoly::solids;
use parts::Parts;
use propsmith::geometry::TriangleMesh;
use propsmith::lowpoly::PolygonMesh;
use propsmith_kernels::noise::Random;

/// A generator of meshes for one class.
pub struct Family {
    /// The class that it serves.
    pub class: &'static str,
    /// The class's typical longest side.
    pub metres: f32,
    /// Whether the class is mirror-symmetric.
    pub symmetric: bool,
    build: fn(&mut Parts, &mut Random),
}

/// Every family.
pub const FAMILIES: [Family; 12] = [
    Family { class: "airplane", metres: 14.0, symmetric: true, build: airplanes::airplane },
    Family { class: "barrel", metres: 0.9, symmetric: true, build: barrels::barrel },
    Family { class: "cabinet", metres: 1.5, symmetric: true, build: cabinets::cabinet },
    Family { class: "car", metres: 4.4, symmetric: true, build: cars::car },
    Family { class: "chair", metres: 0.9, symmetric: true, build: chairs::chair },
    Family { class: "crate", metres: 0.8, symmetric: true, build: crates::any_crate },
    Family { class: "lamp", metres: 0.9, symmetric: true, build: lamp::lamp },
    Family { class: "rock", metres: 1.2, symmetric: false, build: rocks::rock },
    Family { class: "sofa", metres: 2.1, symmetric: true, build: sofas::sofa },
    Family { class: "table", metres: 1.4, symmetric: true, build: tables::table },
    Family { class: "tree", metres: 5.0, symmetric: false, build: trees::tree },
    Family { class: "vase", metres: 0.35, symmetric: true, build: vessels::vessel },
];

impl Family {
    /// The family's member for one seed.
    pub fn mesh(&self, seed: u64) -> TriangleMesh {
        self.parts(seed, None).mesh
    }

    /// The same member as closed n-gon parts with few sides.
    pub fn polygons(&self, seed: u64) -> PolygonMesh {
        let sides = if self.class == "tree" || seed.is_multiple_of(4) { 6 } else { 8 };
        solids::assembled(self.parts(seed, Some(sides)).solids)
    }

    fn parts(&self, seed: u64, coarse: Option<usize>) -> Parts {
        let mut parts = Parts { coarse, ..Parts::default() };
        let stream = self.class.bytes().map(u32::from).sum();
        (self.build)(&mut parts, &mut Random::new(seed, stream));
        parts
    }
}
