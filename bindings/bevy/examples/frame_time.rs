//! Times the plugin's work on the main thread, at 60 frames a second and with no window, while props generate.

use bevy::prelude::*;
use bevy_propsmith::propsmith::{Collider, Request};
use bevy_propsmith::{PropContext, PropProgress, PropRequest, PropsmithPlugin};
use clap::Parser;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(16_667);

#[derive(Parser)]
struct Options {
    /// How many props to ask for in one frame
    #[arg(long, default_value_t = 200)]
    props: usize,
    /// How many times to do so, each with fresh seeds
    #[arg(long, default_value_t = 3)]
    rounds: usize,
}

fn main() {
    let Options { props, rounds } = Options::parse();
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), TransformPlugin, PropsmithPlugin::default()))
        .init_asset::<Mesh>()
        .init_asset::<StandardMaterial>()
        .finish();
    app.update();
    let context = app.world().resource::<PropContext>().clone();
    let (mut times, started) = (Vec::new(), Instant::now());
    for round in 0..rounds {
        for (seed, class) in (round * props..).zip(context.pack().classes().iter().cycle().take(props)) {
            let request = Request::new(&class.name).seed(seed as u64).lods(3).collider(Collider::Hull);
            app.world_mut().spawn(PropRequest(request));
        }
        loop {
            // The whole frame is timed, so Bevy's own upkeep of the assets and transforms counts too.
            let frame = Instant::now();
            app.update();
            times.push(frame.elapsed());
            if app.world().resource::<PropProgress>().waiting == 0 {
                break;
            }
            std::thread::sleep(FRAME.saturating_sub(frame.elapsed()));
        }
    }
    times.sort();
    let [median, high, longest] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{} frames in {:.1?}", times.len(), started.elapsed());
    println!("median {median:.0?}, 99th percentile {high:.0?}, longest {longest:.0?}");
}
