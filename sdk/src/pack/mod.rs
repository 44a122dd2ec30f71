//! Packs: trained weights with a header that describes them.

pub(crate) mod header;

pub use header::Class;

use crate::request::{check_sampling, check_size};
use crate::{Error, Result, network};
use half::f16;
use half::slice::HalfFloatSliceExt;
use header::{FORMAT, Generator, Header, Version};
use propsmith_kernels::Weights;
use propsmith_kernels::cpu::{Cpu, Isa, with_default_float_mode};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A checked set of trained networks. Clones share their weights.
#[derive(Clone)]
pub struct Pack(Arc<Contents>);

struct Contents {
    id: String,
    header: Header<Generator>,
    layers: BTreeMap<String, Arc<Weights>>,
    /// Embedding tables, with their shapes.
    tables: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

fn invalid(cause: impl ToString) -> Error {
    Error::InvalidPack(cause.to_string())
}

fn parse<N: serde::de::DeserializeOwned>(json: &str, generator: fn(N) -> Generator) -> Result<Header<Generator>> {
    let Header { classes, credits, networks } = serde_json::from_str(json).map_err(invalid)?;
    Ok(Header { classes, credits, networks: generator(networks) })
}

impl Pack {
    /// The SLIDE pack that ships with this release.
    #[cfg(feature = "builtin-slide")]
    pub fn builtin() -> Result<Self> {
        Self::from_bytes(propsmith_pack_slide::PACK)
    }

    /// The low-poly pack that ships with this release.
    #[cfg(feature = "builtin-polygen")]
    pub fn builtin_lowpoly() -> Result<Self> {
        Self::from_bytes(propsmith_pack_polygen::PACK)
    }

    /// Reads a pack file and checks all of it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::load(bytes, 1)
    }

    /// As [`Pack::from_bytes`], on rayon's current pool. Like any parallel call, it may run that pool's other tasks
    /// while it waits, so hold no lock that they need.
    pub fn from_bytes_in_parallel(bytes: &[u8]) -> Result<Self> {
        Self::load(bytes, rayon::current_num_threads())
    }

    fn load(bytes: &[u8], threads: usize) -> Result<Self> {
        let damaged = |cause| invalid(format!("it is cut short, or is no safetensors file ({cause})"));
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let entry = |key: &str| {
            let value = metadata.metadata().as_ref().and_then(|entries| entries.get(key));
            value.ok_or_else(|| invalid(format!("its metadata lacks {key:?}")))
        };
        let json = entry("propsmith")?;
        let Version { format, generator } = serde_json::from_str(json).map_err(invalid)?;
        let parse_header = match (format, generator.as_str()) {
            (FORMAT, "slide") => |json| parse(json, Generator::Slide),
            #[cfg(feature = "lowpoly")]
            (FORMAT, "polygen") => |json| parse(json, Generator::Polygen),
            _ => {
                let known = if cfg!(feature = "lowpoly") && generator == "polygen" { "polygen" } else { "slide" };
                return Err(invalid(format!(
                    "it is {generator:?} format {format}; this release reads {known:?} format {FORMAT}"
                )));
            }
        };

        let tensors: BTreeMap<_, _> = file.iter().collect();
        let (mut checksum, mut id) = (crc32fast::Hasher::new(), xxhash_rust::xxh3::Xxh3::new());
        for part in [json.as_bytes()].into_iter().chain(tensors.values().map(|tensor| tensor.data())) {
            checksum.update(part);
            id.update(part);
        }
        if *entry("crc32")? != format!("{:08x}", checksum.finalize()) {
            return Err(invalid("its checksum does not match, so the file is damaged"));
        }

        let mut tables = BTreeMap::new();
        for (&name, tensor) in tensors.iter().filter(|(name, _)| !name.ends_with(".weight") && !name.ends_with(".bias"))
        {
            tables.insert(name.into(), (tensor.shape().to_vec(), halves(name, tensor)?.to_f32_vec()));
        }
        let layers = layers(&tensors, threads)?;
        let header = parse_header(json)?;
        let pack = Self(Arc::new(Contents { id: format!("{:032x}", id.digest128()), header, layers, tables }));
        pack.check_classes()?;
        network::check(&pack)?;
        Ok(pack)
    }

    /// The classes of a pack file, without reading its weights.
    #[cfg(feature = "builtin-polygen")]
    pub(crate) fn classes_in(bytes: &[u8]) -> Result<Vec<Class>> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(invalid)?;
        let json = metadata.metadata().as_ref().and_then(|entries| entries.get("propsmith"));
        Ok(parse(json.map_or("", String::as_str), Generator::Polygen)?.classes)
    }

    /// A hash of the content, as 32 hexadecimal digits.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The classes that it generates.
    pub fn classes(&self) -> &[Class] {
        &self.0.header.classes
    }

    /// Whether it holds PolyGen, which makes low-poly props, and not SLIDE.
    pub fn is_lowpoly(&self) -> bool {
        !matches!(self.0.header.networks, Generator::Slide(_))
    }

    pub(crate) fn expect_lowpoly(&self, wanted: bool) -> Result<()> {
        let cause = if wanted {
            "low-poly props need a PolyGen pack, and this is a SLIDE pack"
        } else {
            "a PolyGen pack makes only low-poly props"
        };
        if self.is_lowpoly() == wanted { Ok(()) } else { Err(Error::InvalidOption(cause.into())) }
    }

    /// The credits for its training data.
    pub fn credits(&self) -> &str {
        &self.0.header.credits
    }

    fn check_classes(&self) -> Result<()> {
        let classes = self.classes();
        if classes.is_empty() {
            return Err(invalid("it has no class"));
        }
        for (index, Class { name, metres, temperature, .. }) in classes.iter().enumerate() {
            // Names become parts of file names and lines of output.
            if name.is_empty() || name.contains(|c: char| c.is_control() || "/\\:".contains(c)) {
                return Err(invalid(format!(
                    "the class name {name:?} is empty or has a slash, colon or control character"
                )));
            }
            if self.class_index(name)? != index {
                return Err(invalid(format!("it has two classes named {name:?}")));
            }
            let checked = check_size(*metres).and_then(|()| check_sampling(*temperature, None));
            checked.map_err(|cause| invalid(format!("class {name:?}: {cause}")))?;
        }
        Ok(())
    }

    pub(crate) fn class_index(&self, name: &str) -> Result<usize> {
        class_index(self.classes(), name)
    }

    pub(crate) fn class(&self, name: &str) -> Result<&Class> {
        Ok(&self.classes()[self.class_index(name)?])
    }

    pub(crate) fn networks(&self) -> &header::Networks {
        match &self.0.header.networks {
            Generator::Slide(networks) => networks,
            #[cfg(feature = "lowpoly")]
            Generator::Polygen(_) => unreachable!("requests are checked against their pack's generator"),
        }
    }

    #[cfg(feature = "lowpoly")]
    pub(crate) fn polygen(&self) -> &header::Polygen {
        match &self.0.header.networks {
            Generator::Polygen(networks) => networks,
            Generator::Slide(_) => unreachable!("requests are checked against their pack's generator"),
        }
    }

    pub(crate) fn layer(&self, name: &str, inputs: usize, outputs: usize) -> Result<&Arc<Weights>> {
        let layer = self.0.layers.get(name).ok_or_else(|| invalid(format!("it lacks the tensor {name}.weight")))?;
        expect_shape(&format!("{name}.weight"), &layer.shape(), [outputs, inputs])?;
        Ok(layer)
    }

    pub(crate) fn table(&self, name: &str, rows: usize, columns: usize) -> Result<&[f32]> {
        let (shape, values) = self.0.tables.get(name).ok_or_else(|| invalid(format!("it lacks the tensor {name}")))?;
        expect_shape(name, shape, [rows, columns])?;
        Ok(values)
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Pack").field(&self.id()).finish()
    }
}

pub(crate) fn class_index(classes: &[Class], name: &str) -> Result<usize> {
    let unknown =
        || Error::UnknownClass { name: name.into(), known: classes.iter().map(|class| class.name.clone()).collect() };
    classes.iter().position(|class| class.name == name).ok_or_else(unknown)
}

fn expect_shape(name: &str, found: &[usize], expected: [usize; 2]) -> Result<()> {
    if found == expected {
        Ok(())
    } else {
        Err(invalid(format!("{name} should have shape {expected:?}, not {found:?}")))
    }
}

fn layers(tensors: &BTreeMap<&str, TensorView>, threads: usize) -> Result<BTreeMap<String, Arc<Weights>>> {
    let packed = |layer: &str| {
        let name = format!("{layer}.weight");
        let (matrix, bias) = (&tensors[name.as_str()], tensors.get(format!("{layer}.bias").as_str()));
        let bias = bias.filter(|bias| matches!(matrix.shape(), &[outputs, _] if bias.shape() == [outputs]));
        let bias = bias.ok_or_else(|| invalid(format!("{name:?} is no matrix with a bias of its height")))?;
        let pack = if network::takes_integers(layer) { Weights::integer } else { Weights::new };
        Ok(Arc::new(pack(&halves(&name, matrix)?, &halves(&name, bias)?)))
    };
    let names = tensors.keys().filter_map(|name| name.strip_suffix(".weight"));
    let mut work: Vec<_> = names.map(|layer| (layer, Err(Error::Cancelled))).collect();
    Cpu { isa: Isa::best(), threads }.divide(&mut work, 1, usize::MAX, |_, work| {
        with_default_float_mode(|| work.iter_mut().for_each(|(layer, weights)| *weights = packed(layer)));
    });
    let mut layers = BTreeMap::new();
    for (layer, weights) in work {
        layers.insert(layer.into(), weights?);
    }
    Ok(layers)
}

fn halves<'a>(name: &str, tensor: &TensorView<'a>) -> Result<Cow<'a, [f16]>> {
    if tensor.dtype() != Dtype::F16 {
        return Err(invalid(format!("{name:?} should hold F16, not {}", tensor.dtype())));
    }
    // A caller's bytes may start at an odd address.
    let aligned = bytemuck::try_cast_slice(tensor.data()).map(Cow::Borrowed);
    let values: Cow<[f16]> = aligned.unwrap_or_else(|_| bytemuck::pod_collect_to_vec(tensor.data()).into());
    // Without an early exit the scan is vectorised.
    if values.is_empty() || !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Err(invalid(format!("{name:?} is empty, or holds NaN or infinity")));
    }
    Ok(values)
}
