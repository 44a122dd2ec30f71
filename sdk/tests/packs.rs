//! Damaged and inconsistent packs give errors that name the cause.

use half::f16;
use propsmith::{Context, Export, Format, Options, Pack, Request};
use propsmith_kernels::noise::Random;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const TINY: &[u8] = include_bytes!("fixtures/tiny.safetensors");

type Tensors = BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>;

/// The tiny pack after an edit, with a checksum that fits.
fn edited(edit: impl FnOnce(&mut Value, &mut Tensors)) -> Vec<u8> {
    let metadata = SafeTensors::read_metadata(TINY).unwrap().1;
    let mut header: Value = serde_json::from_str(&metadata.metadata().as_ref().unwrap()["propsmith"]).unwrap();
    let owned =
        |(name, view): (String, TensorView)| (name, (view.dtype(), view.shape().to_vec(), view.data().to_vec()));
    let mut tensors: Tensors = SafeTensors::deserialize(TINY).unwrap().tensors().into_iter().map(owned).collect();
    edit(&mut header, &mut tensors);
    let header = header.to_string();
    let contents: Vec<u8> =
        header.bytes().chain(tensors.values().flat_map(|tensor| tensor.2.iter().copied())).collect();
    let metadata = [("crc32".into(), format!("{:08x}", crc32fast::hash(&contents))), ("propsmith".into(), header)];
    let views = tensors
        .iter()
        .map(|(name, (dtype, shape, data))| (name, TensorView::new(*dtype, shape.clone(), data).unwrap()));
    safetensors::serialize(views, Some(metadata.into())).unwrap()
}

fn set(pointer: &str, value: Value) -> Vec<u8> {
    edited(|header, _| *header.pointer_mut(pointer).unwrap() = value)
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let message = Pack::from_bytes(bytes).unwrap_err().to_string();
    assert!(message.contains(cause) && !message.contains('\n'), "{message}");
}

#[test]
fn a_pack_describes_itself_and_its_id_follows_its_content() {
    let pack = Pack::from_bytes(TINY).unwrap();
    let classes: Vec<_> =
        pack.classes().iter().map(|class| (class.name.as_str(), class.metres, class.symmetric)).collect();
    assert_eq!(classes, [("even", 1.0, true), ("odd", 2.0, false)]);
    let id = |bytes: Vec<u8>| Pack::from_bytes(&bytes).unwrap().id().to_owned();
    assert_eq!(id(edited(|_, _| ())), id(edited(|_, _| ())));
    assert_ne!(
        id(edited(|_, _| ())),
        id(edited(|_, tensors| tensors.get_mut("decoder.0.linear.bias").unwrap().2[0] ^= 1))
    );
}

#[test]
fn every_truncation_is_refused() {
    for length in (0..64).chain((64..TINY.len()).step_by(997)).chain([TINY.len() - 1]) {
        assert_refused(&TINY[..length], "cut short");
    }
}

#[test]
fn a_flipped_bit_is_refused() {
    let (mut random, header_end) = (Random::new(0, 0), 8 + SafeTensors::read_metadata(TINY).unwrap().0);
    for round in 0..400 {
        let (mut bytes, at) = (TINY.to_vec(), random.below(if round % 2 == 0 { header_end } else { TINY.len() }));
        bytes[at] ^= 1 << random.below(8);
        assert!(Pack::from_bytes(&bytes).is_err(), "byte {at}");
    }
}

#[test]
fn a_bad_tensor_is_named() {
    const NAME: &str = "encoder.3.qkv.weight";
    let change =
        |edit: fn(&mut (Dtype, Vec<usize>, Vec<u8>))| edited(|_, tensors| edit(tensors.get_mut(NAME).unwrap()));
    assert_refused(&edited(|_, tensors| drop(tensors.remove(NAME))), "lacks the tensor encoder.3.qkv.weight");
    assert_refused(
        &change(|t| t.2[..2].copy_from_slice(&f16::NAN.to_le_bytes())),
        "\"encoder.3.qkv.weight\" is empty, or holds NaN",
    );
    assert_refused(&change(|t| t.0 = Dtype::BF16), "should hold F16, not BF16");
    assert_refused(&change(|t| t.1.reverse()), "no matrix with a bias of its height");
    assert_refused(
        &set("/networks/decoder/0/width", json!(32)),
        "decoder.0.linear.weight should have shape [32, 5], not [64, 5]",
    );
}

#[test]
fn a_bad_header_is_named() {
    assert_refused(&set("/format", json!(2)), "format 2; this release reads \"slide\" format 1");
    assert_refused(&set("/networks/decoder/0/type", json!("convolution")), "unknown variant `convolution`");
    assert_refused(&set("/classes", json!([])), "no class");
    assert_refused(&set("/classes/1/name", json!("even")), "two classes named \"even\"");
    assert_refused(&set("/classes/1/name", json!("../up")), "has a slash");
    assert_refused(&set("/classes/1/metres", json!(0)), "size must be from");
}

#[test]
fn a_class_name_stays_text_in_every_file() {
    const NAME: &str = "a\" #b},\u{2028}";
    let context =
        Context::with_pack(Pack::from_bytes(&set("/classes/0/name", json!(NAME))).unwrap(), Options::default())
            .unwrap();
    let prop = context.generate(&Request::new(NAME).steps(2)).unwrap();
    let text = |format| String::from_utf8(prop.export(Export::default().format(format)).unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&text(Format::Gltf)).unwrap()["nodes"][0]["name"], format!("{NAME}-0"));
    assert!(text(Format::Obj).starts_with("o a___b___-0\nv "));
}

#[test]
fn no_number_in_the_header_causes_a_panic() {
    fn numbers(value: &Value, pointer: String, found: &mut Vec<String>) {
        match value {
            Value::Number(_) => found.push(pointer),
            Value::Array(items) => {
                items.iter().zip(0..).for_each(|(item, at)| numbers(item, format!("{pointer}/{at}"), found))
            }
            Value::Object(fields) => {
                fields.iter().for_each(|(key, field)| numbers(field, format!("{pointer}/{key}"), found))
            }
            _ => {}
        }
    }
    let (mut pointers, mut refused) = (Vec::new(), 0);
    edited(|header, _| numbers(header, String::new(), &mut pointers));
    for (pointer, value) in pointers.iter().flat_map(|pointer| [0, 7, u64::MAX].map(|value| (pointer, value))) {
        match Pack::from_bytes(&set(pointer, json!(value))) {
            // Only these fields can change without changing a shape.
            Ok(pack)
                if ["scale", "reach", "temperature"].iter().any(|field| pointer.ends_with(field)) && value != 7 =>
            {
                let context = Context::with_pack(pack, Options::default()).unwrap();
                drop(context.generate(&Request::new("even").steps(1)));
            }
            Ok(_) => {}
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100, "only {refused} packs were refused");
}
