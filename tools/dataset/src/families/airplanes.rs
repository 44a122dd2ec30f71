//! Airplanes, each one unit long.

use super::paint::{BODYWORK, FUSELAGE, GLASS, METAL, paint};
use super::parts::Parts;
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Airliner,
    Freighter,
    Light,
    Biplane,
    Glider,
    TwinBoom,
    Fighter,
    Delta,
    FlyingWing,
}
use Kind::*;

/// A flat, tapered surface from the leading edge `root` to the leading edge `tip`.
fn wing(parts: &mut Parts, root: Vec3, tip: Vec3, chords: [f32; 2], colour: Colour) {
    let across = Vec3::Z.cross(tip - root).normalize() * 0.013 * (2.0 * tip.x).max(1.0);
    let section = |lead: Vec3, chord: f32| {
        let trail = lead - Vec3::Z * chord;
        vec![lead + across, lead - across, trail - across, trail + across]
    };
    parts.loft(&[section(root, chords[0]), section(tip, chords[1])], colour);
}

pub fn airplane(parts: &mut Parts, random: &mut Random) {
    let (body, accent, dark) = (paint(random, FUSELAGE), paint(random, BODYWORK), paint(random, &METAL[..2]));
    let wings = if random.chance(0.6) { body } else { accent };
    let kinds =
        [Airliner, Airliner, Freighter, Light, Light, Biplane, Glider, TwinBoom, Fighter, Fighter, Delta, FlyingWing];
    let kind = random.pick(&kinds);
    // Fuselage radius, nose length, half span, root chord and tip chord; then where the root and the tip lead.
    let (sizes, [lead, tip_lead]) = match kind {
        Airliner => ([0.06, 0.13, 0.48, 0.22, 0.07], [0.16, -0.06]),
        Freighter => ([0.085, 0.13, 0.62, 0.19, 0.1], [0.17, 0.12]),
        Light => ([0.085, 0.1, 0.58, 0.22, 0.15], [0.3, 0.27]),
        Biplane => ([0.11, 0.1, 0.58, 0.24, 0.22], [0.32, 0.32]),
        Glider => ([0.055, 0.2, 0.9, 0.15, 0.08], [0.2, 0.19]),
        TwinBoom => ([0.075, 0.16, 0.62, 0.24, 0.11], [0.24, 0.18]),
        Fighter => ([0.062, 0.28, 0.36, 0.38, 0.08], [0.1, -0.19]),
        Delta => ([0.052, 0.28, 0.31, 0.66, 0.06], [0.24, -0.38]),
        FlyingWing => ([0.1, 0.26, 0.85, 0.72, 0.15], [0.42, -0.28]),
    };
    let [radius, nose, span, chord, tip_chord] = sizes.map(|typical: f32| typical * random.range(0.7, 1.3));
    // Many games draw their airplanes stubby, like toys.
    let plumpness = if random.chance(0.35) { random.range(1.2, 1.7) } else { 1.0 };
    let radius = (radius * plumpness).min(0.16);
    let (end, waist, tail) = match kind {
        Airliner | Freighter => (-0.5, -0.22, 0.3),
        Light | Biplane | Glider => (-0.5, 0.08, 0.35),
        Fighter | Delta => (-0.5, -0.3, 0.75),
        TwinBoom | FlyingWing => (-0.2, 0.05, 0.4),
    };
    let mut profile = vec![(end, radius * tail), (waist, radius)];
    profile
        .extend((0..=5).map(|step| step as f32 / 5.0).map(|t| (0.5 - nose * (1.0 - t), radius * (1.0 - 0.9 * t * t))));
    parts.revolve(Vec3::ZERO, Vec3::Z, &profile, 16, body);

    let level = match kind {
        Freighter | Glider => 0.7,
        Light => random.pick(&[-0.5, 0.85]),
        Biplane => -0.7,
        TwinBoom | FlyingWing => 0.0,
        Airliner | Fighter | Delta => -0.35,
    };
    let shift = random.range(-0.05, 0.05);
    let dihedral = if matches!(kind, Biplane | TwinBoom) { 0.0 } else { random.range(-0.03, 0.14) };
    let root = vec3(0.0, radius * level, lead + shift);
    let tip = vec3(span, root.y + span * dihedral, tip_lead + shift + random.range(-0.04, 0.04));
    parts.mirrored(|p| wing(p, root, tip, [chord, tip_chord], wings));

    let (stabiliser, fin) = (random.range(0.15, 0.27), random.range(0.14, 0.27) * plumpness.sqrt());
    let trail = 0.03 + (root.z - tip.z).clamp(0.0, 0.3) * 0.3;
    if kind == TwinBoom {
        let (x, start) = (stabiliser, root.z + 0.08);
        parts.block([-x, -0.013, -0.5], [x, 0.013, -0.38], wings);
        parts.mirrored(|p| {
            p.bar(vec3(x, 0.0, -0.5), vec3(x, 0.0, start), [0.022, 0.042], 12, body);
            wing(p, vec3(x, 0.0, -0.35), vec3(x, fin * 0.75, -0.42), [0.15, 0.09], accent);
        });
    } else if kind == Fighter && random.chance(0.5) {
        let (foot, top) = (vec3(radius * 0.5, 0.0, -0.28), vec3(radius + 0.08, fin, -0.34 - trail));
        parts.mirrored(|p| wing(p, foot, top, [0.19, 0.08], accent));
    } else if kind != FlyingWing {
        wing(parts, vec3(0.0, 0.0, -0.3), vec3(0.0, fin, -0.34 - trail), [0.19, 0.09], accent);
    }
    if !matches!(kind, TwinBoom | Delta | FlyingWing) {
        let is_on_fin = matches!(kind, Airliner | Freighter | Glider) && random.chance(0.45);
        let root = if is_on_fin { vec3(0.0, fin, -0.33 - trail) } else { vec3(0.0, 0.0, -0.35) };
        let tip = root + vec3(stabiliser, 0.0, -0.01 - trail);
        parts.mirrored(|p| wing(p, root, tip, [0.14, 0.07], wings));
    }

    if matches!(kind, Airliner | Freighter) {
        for &along in random.pick(&[&[0.36][..], &[0.36], &[0.3, 0.58]]) {
            let mount = root.lerp(tip, along) - Vec3::Y * 0.032;
            parts.mirrored(|p| p.bar(mount - Vec3::Z * 0.08, mount + Vec3::Z * 0.06, [0.024, 0.033], 12, accent));
        }
    } else {
        let canopy = vec3(radius * 0.7, radius * 0.8, 0.12);
        parts.ellipsoid(vec3(0.0, radius * 0.7, 0.2), canopy, 16, paint(random, GLASS));
    }
    if kind == Biplane {
        let y = radius + random.range(0.1, 0.16);
        let strut = root.lerp(tip, 0.65) - Vec3::Z * 0.08;
        parts.mirrored(|p| {
            wing(p, root.with_y(y), tip.with_y(y), [chord, tip_chord], wings);
            p.bar(strut, strut.with_y(y), [0.016; 2], 4, dark);
        });
    }
    if matches!(kind, Light | Biplane) {
        parts.block([-0.16, -0.018, 0.46], [0.16, 0.018, 0.485], dark);
        if random.chance(0.6) {
            let hub = vec3(radius + 0.06, -radius - random.range(0.06, 0.12), 0.27);
            parts.mirrored(|p| {
                p.bar(Vec3::Z * hub.z, hub, [0.015; 2], 4, body);
                p.bar(hub - Vec3::X * 0.02, hub + Vec3::X * 0.02, [0.045; 2], 12, dark);
            });
        }
    }
}
