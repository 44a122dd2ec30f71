//! What a request starts from, and whether that suits a pack.

use super::{Edit, Part, Request, within};
use crate::engine::Engine;
use crate::input::invalid;
use crate::record::Record;
use crate::{Error, Pack, PointCloud, Prop, Result, SourceMesh};
use glam::Vec3;
use serde::Serialize;

const MOST_PARTS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Source {
    Seed,
    Edit(Parent, Edit),
    Blend {
        from: Parent,
        to: Parent,
        at: f32,
        only: Option<Vec<usize>>,
    },
    Combine(Vec<(Parent, Part)>),
    Encode(SourceMesh),
    Vary(Parent, f32),
    Reconstruct(PointCloud, usize),
    #[cfg(feature = "lowpoly")]
    Lowpoly(Option<crate::lowpoly::Guide>),
    /// A prop file also has its mesh, or the reason why that cannot be read.
    Stored(Box<Record>, Option<std::result::Result<SourceMesh, String>>),
}

/// A prop that a request starts from. Its record decides everything about it.
#[derive(Clone)]
pub struct Parent(pub Prop);

impl PartialEq for Parent {
    fn eq(&self, other: &Self) -> bool {
        self.0.0.record == other.0.0.record
    }
}

impl std::fmt::Debug for Parent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0.name())
    }
}

impl Serialize for Parent {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.0.record.serialize(serializer)
    }
}

fn refuse(unless: bool, cause: &str) -> Result<()> {
    if unless { Ok(()) } else { Err(Error::InvalidOption(cause.into())) }
}

/// Whether a record's latent belongs to the pack.
fn check_record(record: &Record, pack: &Pack) -> Result<()> {
    let (latent, networks) = (record.latent()?, pack.networks());
    if record.pack != pack.id() {
        return Err(Error::OtherPack { made_with: record.pack.clone(), pack: pack.id().into() });
    }
    let points = latent.halves * networks.control_points;
    if (latent.positions.len(), latent.features.len()) != (3 * points, networks.feature_denoiser.channels * points) {
        return Err(invalid("its latent is not of the size that its pack makes"));
    }
    Ok(())
}

impl Request {
    /// `None` if the request is not for a low-poly prop.
    #[cfg(feature = "lowpoly")]
    fn check_lowpoly(&self, engine: &Engine) -> Option<Result<()>> {
        let settings = &self.settings;
        match &self.source {
            Source::Stored(record, _) => record.polygons.as_ref().map(|_| Ok(())),
            Source::Lowpoly(_) if settings.points.is_some() || settings.fit.is_some() || settings.steps.is_some() => {
                Some(refuse(false, "a low-poly prop takes no control points, box to fit or denoising steps"))
            }
            Source::Lowpoly(_) => Some(engine.lowpoly_classes().and_then(|classes| {
                if settings.class.is_empty() {
                    Ok(())
                } else {
                    crate::pack::class_index(classes, &settings.class).map(drop)
                }
            })),
            _ => None,
        }
    }

    pub(crate) fn check(&self, engine: &Engine) -> Result<()> {
        self.settings.check()?;
        #[cfg(feature = "lowpoly")]
        if let Some(verdict) = self.check_lowpoly(engine) {
            return verdict;
        }
        let pack = &engine.pack;
        pack.expect_lowpoly(false)?;
        let (settings, points) = (&self.settings, 2 * pack.networks().control_points);
        let check_parent = |Parent(prop): &Parent| check_record(&prop.0.record, pack);
        let check_list = |list: &[usize]| {
            refuse(!list.is_empty(), "a list of points is empty")?;
            list.iter().try_for_each(|&point| within("a point's index", point, 0..=points - 1))
        };
        let needs_class = match &self.source {
            Source::Encode(_) => !settings.class.is_empty(),
            Source::Reconstruct(..) => false,
            Source::Stored(record, _) => record.pack == pack.id(),
            Source::Combine(parts) => !parts.is_empty(),
            _ => true,
        };
        if !matches!(self.source, Source::Stored(..)) {
            let (is_new, is_mesh) = (self.source == Source::Seed, matches!(self.source, Source::Encode(_)));
            refuse(settings.points.is_none() || is_new || is_mesh, "only generating and encoding take points")?;
            refuse(settings.fit.is_none() || is_new, "only generating takes a box to fit; an edit can stretch")?;
            refuse(settings.fit.is_none() || settings.size.is_none(), "give a size or a box to fit, not both")?;
            settings.points.iter().try_for_each(|given| within("the number of points", given.len(), 1..=points))?;
        }
        match &self.source {
            Source::Seed | Source::Encode(_) => {}
            #[cfg(feature = "lowpoly")]
            Source::Lowpoly(_) => {}
            Source::Edit(parent, edit) => {
                check_parent(parent)?;
                let [min, max] = parent.0.model().bounds.map(Vec3::from);
                for &(point, by) in &edit.shifts {
                    check_list(&[point])?;
                    within("the length of a move", Vec3::from(by).length(), 0.0..=(max - min).max_element())?;
                }
                edit.stretch.iter().flatten().try_for_each(|&factor| within("a stretch", factor, 0.2..=5.0))?;
                edit.selection.as_deref().map_or(Ok(()), check_list)?;
            }
            Source::Blend { from, to, at, only } => {
                [from, to].into_iter().try_for_each(check_parent)?;
                within("a blend", *at, 0.0..=1.0)?;
                only.as_deref().map_or(Ok(()), check_list)?;
            }
            Source::Combine(parts) => {
                within("the number of props to combine", parts.len(), 2..=MOST_PARTS)?;
                for (parent, part) in parts {
                    check_parent(parent)?;
                    match *part {
                        Part::Points(ref list) => check_list(list)?,
                        Part::Slab { axis, from, to } => {
                            within("an axis", axis, 0..=2)?;
                            within("a splitting plane", from, 0.0..=1.0)?;
                            within("a splitting plane", to, from..=1.0)?;
                        }
                    }
                }
            }
            Source::Vary(parent, strength) => {
                check_parent(parent)?;
                within("strength", *strength, 0.0..=1.0)?;
            }
            Source::Reconstruct(_, resolution) => {
                refuse(
                    [64, 128, 256].contains(resolution),
                    &format!("the resolution must be 64, 128 or 256, not {resolution}"),
                )?;
            }
            Source::Stored(record, Some(mesh)) if record.pack != pack.id() => drop(mesh.as_ref().map_err(invalid)?),
            Source::Stored(record, _) => check_record(record, pack)?,
        }
        let is_tempered = settings.temperature.or(settings.nucleus).is_some();
        refuse(!is_tempered, "only low-poly props take a temperature or a nucleus")?;
        if needs_class { pack.class_index(&settings.class).map(drop) } else { Ok(()) }
    }
}
