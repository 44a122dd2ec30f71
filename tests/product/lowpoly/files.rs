use crate::fuzzing::{damaged, rounds};
use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use propsmith::lowpoly::{Picture, Voxels};
use propsmith::{Context, Request};
use propsmith_kernels::noise::Random;

fn encoded(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// An L that is 64 units high, and stands some way into a picture.
fn is_object(x: u32, y: u32, unit: u32) -> bool {
    let (x, y) = ((x / unit).wrapping_sub(9), (y / unit).wrapping_sub(20));
    y < 64 && x < if y < 48 { 16 } else { 40 }
}

#[test]
fn a_picture_is_the_same_whatever_its_size_margin_background_and_format() {
    let plain = |unit: u32, side: u32, background: [u8; 3]| {
        RgbImage::from_fn(side, side + 7, |x, y| Rgb(if is_object(x, y, unit) { [150, 60, 40] } else { background }))
    };
    let cut_out = RgbaImage::from_fn(90, 100, |x, y| Rgba([150, 60, 40, 255 * u8::from(is_object(x, y, 1))]));
    let expected = Picture::new(90, 100, &cut_out).unwrap();
    let trimmed = encoded(image::imageops::crop_imm(&cut_out, 9, 20, 40, 64).to_image(), ImageFormat::Png);
    let mut specked = plain(3, 400, [255; 3]);
    specked.put_pixel(390, 5, Rgb([0; 3]));
    let deep = image::DynamicImage::from(plain(1, 100, [0; 3])).into_rgb16();
    for file in [
        trimmed,
        encoded(cut_out, ImageFormat::Png),
        encoded(specked, ImageFormat::Png),
        encoded(deep, ImageFormat::Png),
    ] {
        assert!(Picture::from_bytes(&file).unwrap() == expected);
    }
    // A camera held on its side stores the picture turned, and notes orientation 6.
    let photo = encoded(image::imageops::rotate270(&plain(8, 900, [200, 210, 220])), ImageFormat::Jpeg);
    let note = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let found = Picture::from_bytes(&[&photo[..2], note, &photo[2..]].concat()).unwrap().tokens();
    let errors = found.iter().zip(expected.tokens()).map(|(found, expected)| (found - expected).abs());
    assert!(errors.sum::<f32>() < 0.02 * found.len() as f32);
}

fn chunk(name: &str, words: &[i32], rest: &[u8]) -> Vec<u8> {
    let body = [bytemuck::cast_slice(words), rest].concat();
    [name.as_bytes(), &(body.len() as u32).to_le_bytes(), &[0; 4], &body].concat()
}

fn dictionary(entries: &[(&str, &str)]) -> Vec<u8> {
    let texts = entries.iter().flat_map(|&(key, value)| [key, value]);
    let texts = texts.flat_map(|text| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat());
    (entries.len() as u32).to_le_bytes().into_iter().chain(texts).collect()
}

fn vox(chunks: &[Vec<u8>]) -> Vec<u8> {
    [&b"VOX \x96\0\0\0MAIN\0\0\0\0"[..], &(chunks.concat().len() as u32).to_le_bytes(), &chunks.concat()].concat()
}

/// A bar of three cubes along X, used twice: as it is, and stood upright on its first cube. A third use is hidden.
fn scene() -> Vec<u8> {
    let transform = |id: i32, child: i32, own: &[(&str, &str)], frame: &[(&str, &str)]| {
        chunk("nTRN", &[id], &[&dictionary(own), bytemuck::cast_slice(&[child, -1, 0, 1]), &dictionary(frame)].concat())
    };
    vox(&[
        chunk("SIZE", &[3, 1, 1], &[]),
        chunk("XYZI", &[3], &[0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1]),
        transform(0, 1, &[], &[]),
        chunk("nGRP", &[1, 0, 3, 2, 3, 4], &[]),
        transform(2, 5, &[], &[("_t", "1 0 0")]),
        transform(3, 5, &[], &[("_t", "0 0 2"), ("_r", "6")]),
        transform(4, 5, &[("_hidden", "1")], &[("_t", "40 40 40")]),
        chunk("nSHP", &[5, 0, 1, 0, 0], &[]),
        chunk("RGBA", &[], &[9, 8, 7, 255].repeat(256)),
    ])
}

#[test]
fn a_vox_file_is_placed_by_its_scene_and_turned_upright() {
    let expected = Voxels::new([3, 4, 1], &[1, 1, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0], &[[0; 3], [9, 8, 7]]).unwrap();
    assert!(Voxels::from_vox(&scene()).unwrap() == expected);
    // The front of a MagicaVoxel model is at -Y.
    let bare = vox(&[chunk("SIZE", &[1, 2, 2], &[]), chunk("XYZI", &[3], &[0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1])]);
    assert!(Voxels::from_vox(&bare).unwrap() == Voxels::new([1, 2, 2], &[1, 1, 1, 0], &[]).unwrap());
    let endless = vox(&[chunk("nGRP", &[0, 0, 2, 0, 0], &[])]);
    for (file, cause) in [(vox(&[]), "empty"), (scene()[..70].into(), "cut short"), (endless, "100000 nodes")] {
        assert!(Voxels::from_vox(&file).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn fuzzing_a_vox_file_or_a_low_poly_prop_makes_nothing_panic() {
    let (context, mut random, mut accepted) = (Context::new().unwrap(), Random::new(0, 0), [0; 2]);
    let file =
        crate::generate(&context, Request::lowpoly("table").lods(2).collider(propsmith::Collider::Hulls)).to_glb();
    for round in 0..rounds() {
        accepted[0] += usize::from(Voxels::from_vox(&damaged(&scene(), &mut random)).is_ok());
        let reopened = Request::open(&damaged(&file, &mut random))
            .ok()
            .filter(|_| round % 4 == 0)
            .map(|request| context.generate(&request));
        assert!(!matches!(reopened, Some(Err(propsmith::Error::Internal(_)))), "{reopened:?}");
        accepted[1] += usize::from(matches!(reopened, Some(Ok(_))));
    }
    assert!(accepted.iter().all(|&count| count > rounds() / 50), "{accepted:?}");
}
