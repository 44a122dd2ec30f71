//! Where everything stands. The hall is on the left, cut open towards the camera, and the yard on the right.

use bevy::prelude::*;
use bevy_propsmith::propsmith::{Collider, Request};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

const PLASTER: [u8; 3] = [226, 216, 196];
/// The ground and the walls, as boxes with a colour.
pub const MASONRY: [(Vec3, Vec3, [u8; 3]); 7] = [
    (vec3(-200.0, -1.0, -200.0), vec3(200.0, -0.04, 200.0), [122, 158, 92]),
    (vec3(1.0, -1.0, -5.0), vec3(15.0, -0.02, 8.0), [176, 168, 150]),
    (vec3(-12.0, -1.0, -5.0), vec3(1.0, 0.0, 8.0), [206, 190, 164]),
    (vec3(-12.2, -0.1, -5.2), vec3(1.2, 2.8, -5.0), PLASTER),
    (vec3(-12.2, -0.1, -5.0), vec3(-12.0, 2.8, 8.0), PLASTER),
    (vec3(1.0, -0.1, -5.0), vec3(1.2, 0.9, 2.0), PLASTER),
    (vec3(1.0, -0.1, 4.5), vec3(1.2, 0.9, 8.0), PLASTER),
];

struct Layout {
    random: fastrand::Rng,
    props: Vec<(Request, Transform)>,
}

/// A place on the floor, turned about the vertical. At 0, a prop faces the camera.
fn at(x: f32, z: f32, turn: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z).with_rotation(Quat::from_rotation_y(turn))
}

fn raised(height: f32) -> Transform {
    Transform::from_xyz(0.0, height, 0.0)
}

pub fn props(seed: u64) -> Vec<(Request, Transform)> {
    let mut layout = Layout { random: fastrand::Rng::with_seed(seed), props: Vec::new() };
    layout.hall();
    layout.yard();
    layout.wood();
    layout.props
}

impl Layout {
    fn any(&mut self, class: &str) -> Request {
        Request::new(class).seed(self.random.u64(..1_000_000)).lods(3).collider(Collider::Hull)
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    fn put(&mut self, class: &str, metres: f32, place: Transform) {
        let request = self.any(class).size(metres);
        self.props.push((request, place));
    }

    /// Fills a box, so that what goes on top has a known height. Returns the place on top.
    fn fit(&mut self, class: &str, sides: [f32; 3], place: Transform) -> Transform {
        let request = self.any(class).fit(sides);
        self.props.push((request, place));
        place * raised(sides[1])
    }

    fn ornament(&mut self, place: Transform) {
        if self.random.bool() { self.put("vase", 0.4, place) } else { self.put("lamp", 0.6, place) }
    }

    fn hall(&mut self) {
        for (x, z) in [-9.0, -5.3, -1.6].into_iter().flat_map(|x| [-2.2, 1.2].map(|z| (x, z))) {
            let centre = at(x, z, self.between(-0.08, 0.08));
            let top = self.fit("table", [1.7, 0.75, 1.0], centre);
            self.put("vase", 0.35, top);
            // Equal requests, which share one set of meshes.
            let chair = self.any("chair").size(0.95);
            let seats = [(-0.45, -0.8, 0.0), (0.45, -0.8, 0.0), (-0.45, 0.8, PI), (0.45, 0.8, PI)];
            for (x, z, turn) in seats.into_iter().chain([(-1.15, 0.0, FRAC_PI_2), (1.15, 0.0, -FRAC_PI_2)]) {
                let place = centre * at(x, z, turn + self.between(-0.2, 0.2));
                self.props.push((chair.clone(), place));
            }
        }
        let back_wall = (0..9).map(|slot| at(-10.6 + 1.33 * slot as f32, -4.7, 0.0));
        for place in back_wall.chain((0..8).map(|slot| at(-11.7, -3.4 + 1.45 * slot as f32, FRAC_PI_2))) {
            if self.random.bool() {
                self.fit("cabinet", [1.05, 1.9, 0.5], place);
            } else {
                let top = self.fit("cabinet", [1.15, 0.9, 0.5], place);
                self.ornament(top);
            }
        }
        for centre in [at(-8.2, 5.7, 0.0), at(-2.8, 5.7, 0.0)] {
            let top = self.fit("table", [1.1, 0.45, 0.7], centre);
            self.put("vase", 0.3, top);
            self.put("sofa", 2.1, centre * at(0.0, -1.5, 0.0));
            for side in [-1.0, 1.0] {
                self.put("sofa", 1.8, centre * at(1.75 * side, 0.3, -side * FRAC_PI_2));
                let top = self.fit("table", [0.6, 0.55, 0.6], centre * at(1.7 * side, -1.4, 0.0));
                self.put("lamp", 0.65, top);
            }
        }
    }

    fn yard(&mut self) {
        for bay in 0..4 {
            let place = at(5.0 + 2.8 * bay as f32, -2.2, self.between(-0.1, 0.1));
            self.put("car", 4.2, place);
        }
        for (column, row) in (0..5).flat_map(|column| (0..3).map(move |row| (column as f32, row as f32))) {
            let (size, turn) = (self.between(0.75, 1.0), self.between(-0.25, 0.25));
            self.put("crate", size, at(9.3 + 1.2 * column, 4.6 + 1.25 * row, turn));
            let (size, turn) = (self.between(0.8, 1.0), self.between(0.0, TAU));
            self.put("barrel", size, at(2.3 + 1.05 * column + 0.4 * (row % 2.0), 5.2 + 1.0 * row, turn));
        }
        for (x, z) in [(2.0, 1.4), (2.0, -1.0), (2.0, -2.0), (2.0, -3.0), (2.0, -4.0)] {
            let size = self.between(0.7, 1.0);
            self.put("vase", size, at(x, z, 0.0));
        }
        self.put("airplane", 10.0, at(9.0, -11.5, 0.7));
    }

    /// Trees and rocks on the grass, wherever there is room.
    fn wood(&mut self) {
        let clearings = [Rect::new(-13.8, -6.8, 16.6, 9.0), Rect::new(3.0, -17.0, 15.0, -5.0)];
        let mut taken: Vec<Vec2> = Vec::new();
        while taken.len() < 130 {
            let spot = vec2(self.between(-27.0, 24.0), self.between(-27.0, 12.5));
            let is_clearing = clearings.iter().any(|clearing| clearing.contains(spot));
            if is_clearing || taken.iter().any(|other| other.distance(spot) < 2.2) {
                continue;
            }
            taken.push(spot);
            let place = at(spot.x, spot.y, self.between(0.0, TAU)) * raised(-0.05);
            // No tree may hide the hall or the yard.
            let is_tree = spot.y < 5.0 && self.random.f32() < 0.75;
            let (class, size) =
                if is_tree { ("tree", self.between(3.5, 6.5)) } else { ("rock", self.between(0.5, 1.6)) };
            self.put(class, size, place);
        }
    }
}
