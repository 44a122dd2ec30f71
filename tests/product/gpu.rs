use propsmith::{Backend, Context, Options, Pack};
use propsmith_dataset::measure::f_score;
use propsmith_kernels::gpu::Gpu;

fn open(backend: Backend) -> Context {
    Context::with_pack(Pack::builtin().unwrap(), Options::default().backend(backend)).unwrap()
}

#[test]
fn the_gpu_gives_the_cpus_props_whatever_the_batch() {
    if Gpu::for_tests().is_none() {
        return;
    }
    let (cpu, gpu) = (open(Backend::Cpu), open(Backend::Gpu));
    assert!(cpu.adapter().is_none() && gpu.adapter().is_some());
    let requests = crate::requests(&cpu, 1);
    let alone = gpu.generate(&requests[4]).unwrap();
    let on_gpu: Vec<_> = gpu.generate_many(&requests).into_iter().map(Result::unwrap).collect();
    assert!(alone.to_glb() == on_gpu[4].to_glb());
    for (request, prop) in requests.iter().zip(&on_gpu) {
        let score = f_score(&cpu.generate(request).unwrap().model().surface(0), &prop.model().surface(0));
        assert!(score >= 0.98, "{request:?} scores {score}");
    }
}

#[test]
fn auto_takes_only_a_hardware_gpu() {
    assert_eq!(open(Backend::Auto).adapter().is_some(), Gpu::open(false).is_ok());
}
