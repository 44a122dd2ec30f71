use crate::{context_with, generate};
use propsmith::{Cache, Context, Edit, Options, Request};
use std::path::{Path, PathBuf};
use std::time::Duration;

fn open(folder: &Path, limit: u64) -> Context {
    context_with(Options::default().threads(0)).with_cache(Cache::open(folder, limit).unwrap())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "propsmith-cache")).collect()
}

/// Only a cached prop is ready after a single slice of work.
fn is_hit(context: &Context, request: &Request) -> bool {
    let _job = context.submit(request, 0).unwrap();
    context.pump(Duration::ZERO) == 0
}

#[test]
fn a_later_context_gets_the_same_prop_and_can_edit_it() {
    let (folder, request) = (tempfile::tempdir().unwrap(), Request::new("vase").lods(2));
    let made = generate(&open(folder.path(), 1 << 30), request.clone());
    let later = open(folder.path(), 1 << 30);
    assert!(
        is_hit(&later, &request)
            && !is_hit(&later, &request.clone().seed(1))
            && !is_hit(&later, &request.clone().lods(1))
    );
    let cached = generate(&later, request);
    assert!(cached.to_glb() == made.to_glb());
    let edit = |prop, height| Request::edit(prop, Edit::default().shift(0, [0.0, height, 0.0]));
    assert!(
        generate(&later, edit(&cached, 0.01)).to_glb()
            == generate(&Context::new().unwrap(), edit(&made, 0.01)).to_glb()
    );
    assert!(is_hit(&later, &edit(&made, 0.01)) && !is_hit(&later, &edit(&made, 0.02)));
}

#[test]
fn a_damaged_or_misplaced_entry_is_a_miss_and_is_mended() {
    let (folder, request) = (tempfile::tempdir().unwrap(), Request::new("vase"));
    let context = open(folder.path(), 1 << 30);
    generate(&context, request.clone().seed(1));
    let stranger = std::fs::read(&entries(folder.path())[0]).unwrap();
    std::fs::remove_file(&entries(folder.path())[0]).unwrap();
    let expected = generate(&context, request.clone()).to_glb();
    let entry = &entries(folder.path())[0];
    let mut flipped = std::fs::read(entry).unwrap();
    flipped[9000] ^= 1;
    for bytes in [&[], &flipped[..5000], &flipped, &stranger] {
        std::fs::write(entry, bytes).unwrap();
        assert!(!is_hit(&context, &request) && generate(&context, request.clone()).to_glb() == expected);
        assert!(is_hit(&context, &request));
    }
    std::fs::remove_dir_all(folder.path()).unwrap();
    assert!(generate(&context, request).to_glb() == expected);
}

#[test]
fn contexts_that_share_a_folder_keep_it_within_its_limit_and_spare_other_files() {
    const LIMIT: u64 = 250_000;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("save.dat"), vec![7; 400_000]).unwrap();
    let requests: Vec<_> = (0..10).map(|seed| Request::new("vase").seed(seed)).collect();
    let fill = || open(folder.path(), LIMIT).generate_many(&requests).into_iter().map(|prop| prop.unwrap().to_glb());
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(fill), scope.spawn(fill));
        assert!(first.join().unwrap().eq(second.join().unwrap()));
    });
    let (last, request) = (open(folder.path(), LIMIT), Request::new("vase").seed(99));
    generate(&last, request.clone());
    assert!(entries(folder.path()).iter().map(|path| path.metadata().unwrap().len()).sum::<u64>() <= LIMIT);
    assert!(is_hit(&last, &request) && !is_hit(&last, &requests[0]) && folder.path().join("save.dat").exists());
}
