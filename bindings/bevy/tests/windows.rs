//! The examples in real windows, driven by real mouse and key events. They need Xvfb, xdotool and a Vulkan driver, and
//! take minutes on a software one: `cargo build --examples && cargo test -- --ignored --test-threads 1`.

use bevy_propsmith::propsmith::{Context, Prop, Request};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const SCREEN: [usize; 2] = [1600, 900];
/// A selected handle, in the screen's order of bytes.
const SELECTED: [u8; 3] = [170, 0, 255];
/// Longer than a frame of a software renderer, so that each event gets a frame of its own.
const BEAT: Duration = Duration::from_millis(900);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

struct Screen {
    display: String,
    _server: Running,
    folder: tempfile::TempDir,
}

fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match found() {
            Some(value) => return value,
            None if started.elapsed() > Duration::from_secs(120) => panic!("gave up waiting for {what}"),
            None => sleep(Duration::from_millis(200)),
        }
    }
}

impl Screen {
    fn new() -> Self {
        let (folder, mut number) = (tempfile::tempdir().unwrap(), String::new());
        let size = format!("{}x{}x24", SCREEN[0], SCREEN[1]);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", &size, "-fbdir"]).arg(folder.path());
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("install Xvfb"));
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), _server: server, folder }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn start(&self, example: &str, arguments: &[&str]) -> Running {
        let mut command =
            Command::new(std::env::current_exe().unwrap().parent().unwrap().join("../examples").join(example));
        command.args(arguments).current_dir(self.folder.path()).env("DISPLAY", &self.display).env("RUST_LOG", "error");
        Running(command.spawn().expect("build the examples first"))
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split('|')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("install xdotool").stdout).unwrap().trim().into()
    }

    fn act(&self, actions: &[&str]) {
        for action in actions {
            self.xdotool(&action.replace(' ', "|"));
            sleep(BEAT);
        }
    }

    /// Bevy reads modifiers once a frame, so they are held around the key.
    fn chord(&self, modifiers: &str, key: &str) {
        self.act(&[&format!("keydown {modifiers}"), &format!("key {key}"), &format!("keyup {modifiers}")]);
    }

    /// Waits until the studio is at rest on a prop of this name.
    fn expect(&self, name: &str) {
        let title = format!("{name} - Propsmith Studio");
        until(&title, || (self.xdotool("search|--name|Propsmith Studio|getwindowname") == title).then_some(()));
        self.xdotool("search|--name|Propsmith Studio|windowfocus");
        sleep(BEAT);
    }

    fn pixels(&self) -> Vec<[u8; 4]> {
        let dump = std::fs::read(self.file("Xvfb_screen0")).unwrap();
        dump[dump.len() - 4 * SCREEN[0] * SCREEN[1]..].as_chunks().0.to_vec()
    }

    /// How many pixels of some rows of the studio's viewport are neither backdrop nor handle.
    fn painted(&self, rows: std::ops::Range<usize>) -> usize {
        let pixels = self.pixels();
        let is_painted = |pixel: &&[u8; 4]| **pixel != pixels[40 * SCREEN[0] + 300] && pixel[..3] != SELECTED;
        rows.map(|row| pixels[row * SCREEN[0]..][300..1060].iter().filter(is_painted).count()).sum()
    }

    fn opened(&self, name: &str) -> Prop {
        Context::new().unwrap().generate(&Request::open(&std::fs::read(self.file(name)).unwrap()).unwrap()).unwrap()
    }
}

fn height(prop: &Prop) -> f32 {
    prop.model().bounds[1][1]
}

fn exits_well(program: &mut Running) -> bool {
    until("the program to exit", || program.0.try_wait().unwrap()).success()
}

#[test]
#[ignore = "opens a window"]
fn the_studio_picks_drags_undoes_saves_and_reopens() {
    let (screen, original) = (Screen::new(), Context::new().unwrap().generate(&Request::new("chair").seed(3)).unwrap());
    let mut studio = screen.start("studio", &[]);
    screen.expect("chair-0");
    screen.act(&["mousemove 50 310", "click 1"]);
    screen.expect("chair-3");

    screen.act(&["mousemove 400 40", "mousedown 1", "mousemove 700 200", "mousemove 1000 300", "mouseup 1", "key y"]);
    let top = until("a selection", || screen.pixels().iter().position(|pixel| pixel[..3] == SELECTED));
    let [x, y] = [top % SCREEN[0], top / SCREEN[0] + 3];
    let (above, [grab, halfway, raised]) = (30..y - 45, [0, 30, 70].map(|rise| format!("mousemove {x} {}", y - rise)));
    let before = screen.painted(above.clone());
    screen.act(&[&grab, "mousedown 1", &halfway, &raised]);
    until("a preview while the button is down", || (screen.painted(above.clone()) > before + 1500).then_some(()));
    screen.act(&["mouseup 1"]);
    screen.expect("chair-3*");

    screen.chord("ctrl", "z");
    screen.expect("chair-3");
    screen.chord("ctrl", "s");
    screen.act(&["key Return"]);
    screen.expect("chair-3.glb");
    assert!(screen.opened("chair-3.glb").model() == original.model());

    screen.chord("ctrl+shift", "z");
    screen.expect("chair-3.glb*");
    screen.chord("ctrl", "q");
    screen.act(&["key Escape"]);
    assert!(studio.0.try_wait().unwrap().is_none(), "it closed without asking");
    screen.chord("ctrl", "s");
    screen.expect("chair-3.glb");
    let taller = screen.opened("chair-3.glb");
    assert!((0.06..0.25).contains(&(height(&taller) - height(&original))), "{} high", height(&taller));
    let pairs = taller.control_points().iter().zip(original.control_points());
    assert!(
        pairs.clone().all(|(after, before)| after[0] == before[0] && after[1] >= before[1] && after[2] == before[2])
    );
    assert!(pairs.clone().filter(|(after, before)| after[1] > before[1] + 0.05).count() >= 4);
    assert!(pairs.filter(|(_, before)| before[1] < 0.3).all(|(after, before)| after == before));

    // Another prop has no file, so Save could not replace that one.
    screen.act(&["mousemove 140 220", "click 1"]);
    screen.expect("chair-1");
    screen.chord("ctrl", "q");
    assert!(exits_well(&mut studio));

    let saved = std::fs::read(screen.file("chair-3.glb")).unwrap();
    let mut studio = screen.start("studio", &["chair-3.glb"]);
    screen.expect("chair-3.glb");
    std::fs::remove_file(screen.file("chair-3.glb")).unwrap();
    screen.chord("ctrl", "s");
    screen.chord("ctrl", "q");
    assert!(exits_well(&mut studio));
    assert!(std::fs::read(screen.file("chair-3.glb")).unwrap() == saved);
}

#[test]
#[ignore = "opens a window"]
fn the_level_saves_its_screenshot() {
    let screen = Screen::new();
    assert!(exits_well(&mut screen.start("level", &["--seed", "1", "--screenshot", "level.png"])));
    // The ground and walls alone compress to far less.
    assert!(screen.file("level.png").metadata().unwrap().len() > 400_000);
}
