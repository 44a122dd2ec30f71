//! Cars and airplanes, each one unit long.

use super::paint::{BODYWORK, FUSELAGE, GLASS, GLOW, METAL, RUBBER, paint};
use super::parts::{Parts, rectangle};
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

pub fn car(parts: &mut Parts, random: &mut Random) {
    let (body, glass, tyre) = (paint(random, BODYWORK), paint(random, GLASS), paint(random, RUBBER));
    let (trim, lights) = (paint(random, &METAL[2..3]), paint(random, GLOW));
    // From lifelike proportions to those of a toy.
    let chunky = random.range(0.0, 1.0);
    let (x, wheel) = (random.range(0.18, 0.22) + 0.08 * chunky, random.range(0.07, 0.09) + 0.04 * chunky);
    let (floor, belt) = (wheel * 0.7, wheel * 2.0 + random.range(0.025, 0.06));
    let (roof, chamfer) = (belt + random.range(0.1, 0.14) + 0.08 * chunky, random.range(0.015, 0.05));
    let slope = random.range(0.03, 0.12);
    let shoulder = rectangle(belt, [0.012 - x, x - 0.012], [chamfer - 0.5, 0.5 - slope]);
    parts.loft(
        &[rectangle(floor, [-x, x], [-0.5, 0.5]), rectangle(belt - chamfer, [-x, x], [-0.5, 0.5]), shoulder],
        body,
    );

    // Where the cabin starts and ends, and how far its rear window leans: saloon, hatchback, van, pickup, lorry.
    let style = random.pick(&[0, 0, 1, 1, 2, 3, 4]);
    let (rear, front, rear_rake) =
        [(-0.32, 0.22, 0.1), (-0.45, 0.2, 0.07), (-0.45, 0.33, 0.01), (-0.08, 0.26, 0.01), (0.12, 0.38, 0.0)][style];
    let (front, rake) =
        (front + random.range(-0.03, 0.02), random.range(0.06, 0.14) * if style == 4 { 0.4 } else { 1.0 });
    let tuck = random.range(0.015, 0.04);
    let section = |t: f32| {
        let half = x - 0.014 - tuck * t;
        rectangle(belt + (roof - belt) * t, [-half, half], [rear + rear_rake * t, front - rake * t])
    };
    parts.loft(&[section(0.0), section(0.82)], glass);
    parts.loft(&[section(0.82), section(1.0)], body);
    if random.chance(0.6) {
        for (low, high) in section(0.0).into_iter().zip(section(0.9)) {
            let inwards = vec3(low.x.signum(), 0.0, (low.z - (rear + front) / 2.0).signum()) * -0.012;
            parts.bar(low + inwards, high + inwards, [0.016; 2], 4, body);
        }
    }
    if style == 3 {
        parts.mirrored(|p| p.block([x - 0.04, belt - 0.05, -0.5], [x, belt + 0.045, rear], body));
        parts.block([-x, belt - 0.05, -0.5], [x, belt + 0.045, -0.46], body);
    } else if style == 4 {
        parts.block([-x, belt - 0.05, -0.5], [x, roof + random.range(0.03, 0.12), rear], paint(random, &FUSELAGE[..3]));
    }
    let (axle, proud) = (random.range(0.27, 0.33), random.range(0.012, 0.03));
    let bumper = random.chance(0.6);
    parts.at_corners(|p| {
        let hub = vec3(x + proud, wheel, axle);
        p.bar(hub.with_x(x - 0.07), hub, [wheel; 2], 20, tyre);
        p.bar(hub.with_x(x), hub + Vec3::X * p.coat(), [wheel * 0.5; 2], 12, trim);
        if bumper {
            p.block([0.0, floor, 0.45], [x, floor + 0.045, 0.52], trim);
        }
    });
    parts.mirrored(|p| {
        p.block([x * 0.5, belt - chamfer - 0.05, 0.45], [x * 0.92, belt - chamfer - 0.005, 0.501 + p.coat()], lights)
    });
}

/// A flat, tapered surface from the leading edge `root` to the leading edge `tip`.
fn wing(parts: &mut Parts, root: Vec3, tip: Vec3, chords: [f32; 2], colour: Colour) {
    let across = Vec3::Z.cross(tip - root).normalize() * 0.013;
    let section = |lead: Vec3, chord: f32| {
        let trail = lead - Vec3::Z * chord;
        vec![lead + across, lead - across, trail - across, trail + across]
    };
    parts.loft(&[section(root, chords[0]), section(tip, chords[1])], colour);
}

pub fn airplane(parts: &mut Parts, random: &mut Random) {
    let (body, accent, glass) = (paint(random, FUSELAGE), paint(random, BODYWORK), paint(random, GLASS));
    let wings = if random.chance(0.6) { body } else { accent };
    // Fuselage radius, nose length, half span, root chord and sweep: airliner, light aircraft, fighter.
    let style = random.pick(&[0, 0, 1, 2, 2]);
    let [radius, nose, span, chord, sweep] =
        [[0.06, 0.13, 0.48, 0.22, 0.2], [0.078, 0.1, 0.56, 0.21, 0.03], [0.058, 0.28, 0.36, 0.38, 0.29]][style]
            .map(|typical: f32| typical * random.range(0.8, 1.2));
    let (waist, tail) = [(-0.22, 0.3), (0.08, 0.3), (-0.3, 0.75)][style];
    let mut profile = vec![(-0.5, radius * tail), (waist, radius)];
    profile
        .extend((0..=5).map(|step| step as f32 / 5.0).map(|t| (0.5 - nose * (1.0 - t), radius * (1.0 - 0.9 * t * t))));
    parts.revolve(Vec3::ZERO, Vec3::Z, &profile, 16, body);
    let level = radius * if style == 1 { random.pick(&[-0.5, 0.85]) } else { -0.35 };
    let root = vec3(0.0, level, [0.16, 0.3, 0.1][style] + random.range(-0.03, 0.03));
    let tip = root + vec3(span, span * random.range(0.0, 0.1), -sweep);
    let taper = [0.3, 0.7, 0.2][style] * random.range(0.85, 1.2);
    let (stabiliser, fin) = (span * random.range(0.33, 0.45), random.range(0.16, 0.23));
    let trail = 0.03 + sweep * 0.3;
    wing(parts, vec3(0.0, 0.0, -0.3), vec3(0.0, fin, -0.34 - trail), [0.19, 0.08], accent);
    let engines: &[f32] = if style == 0 { random.pick(&[&[0.36][..], &[0.36], &[0.32, 0.58]]) } else { &[] };
    parts.mirrored(|p| {
        wing(p, root, tip, [chord, chord * taper], wings);
        wing(p, vec3(0.0, 0.0, -0.35), vec3(stabiliser, 0.0, -0.36 - trail), [0.14, 0.07], wings);
        for &along in engines {
            let mount = root.lerp(tip, along) - Vec3::Y * 0.032;
            p.bar(mount - Vec3::Z * 0.08, mount + Vec3::Z * 0.06, [0.024, 0.033], 12, accent);
        }
    });
    if style > 0 {
        parts.ellipsoid(vec3(0.0, radius * 0.7, 0.2), vec3(radius * 0.7, radius * 0.8, 0.12), 16, glass);
    }
    if style == 1 && random.chance(0.6) {
        parts.block([-0.14, -0.016, 0.46], [0.14, 0.016, 0.485], paint(random, &METAL[..2]));
    }
}
