//! Each feature through the public API. `c/timer.c` and `csharp/Timer.cs` do the same.

use anyhow::{Result, bail};
use propsmith::{Collider, Context, Edit, PointCloud, Prop, Quality, Request, SourceMesh};

/// Makes `count` props from consecutive seeds. Reading the file is timed, and making the props to start from is not.
pub fn time(
    context: &Context,
    feature: &str,
    class: &str,
    seed: u64,
    count: u64,
    file: &str,
) -> Result<(f64, Vec<Prop>)> {
    let parents = match feature {
        "edit" | "preview" | "vary" | "finish" => 1,
        "blend" => 2,
        _ => 0,
    };
    let parent = |offset| context.generate(&Request::new(class).seed(seed + offset));
    let parents = (0..parents).map(parent).collect::<Result<Vec<_>, _>>()?;
    let (props, seconds) = crate::timed(|| {
        let lift = || Edit::default().shift(0, [0.0, 0.02, 0.0]);
        let request = match feature {
            "generate" => Request::new(class),
            "draft" => Request::new(class).quality(Quality::Draft),
            "high" => Request::new(class).quality(Quality::High),
            "lowpoly" => Request::lowpoly(class),
            "edit" => Request::edit(&parents[0], lift()),
            "preview" => Request::edit(&parents[0], lift()).quality(Quality::Draft),
            "blend" => Request::blend(&parents[0], &parents[1], 0.5),
            "vary" => Request::vary(&parents[0], 0.5),
            "finish" => Request::edit(&parents[0], Edit::default()).lods(4).collider(Collider::Hulls),
            "encode" => Request::encode(&SourceMesh::read(file)?).class(class).lowest_fit(0.0),
            "reconstruct" => Request::reconstruct(&PointCloud::read(file)?, 128),
            "reconstruct-64" => Request::reconstruct(&PointCloud::read(file)?, 64),
            _ => bail!("unknown feature {feature:?}"),
        };
        let requests: Vec<_> = (seed..seed + count).map(|seed| request.clone().seed(seed)).collect();
        Ok(context.generate_many(&requests).into_iter().collect::<Result<Vec<_>, _>>()?)
    });
    Ok((seconds, props?))
}
