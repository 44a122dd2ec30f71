use crate::{context_with, f_score, generate, surface};
use propsmith::{Backend, Context, Edit, Error, Options, Pack, Part, Regenerate, Request, wgpu};
use propsmith_kernels::gpu::Gpu;

fn open(backend: Backend) -> Context {
    context_with(Options::default().backend(backend))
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

#[test]
fn every_operation_agrees_with_the_cpu() {
    if Gpu::for_tests().is_none() {
        return;
    }
    let (cpu, gpu) = (open(Backend::Cpu), open(Backend::Gpu));
    let [a, b] = [0, 1].map(|seed| generate(&cpu, Request::new("table").seed(seed)));
    let slab = |from, to| Part::Slab { axis: 1, from, to };
    let requests = [
        Request::edit(&a, Edit::default().shift(5, [0.0, 0.05, 0.0]).regenerate(Regenerate::Moved)),
        Request::blend(&a, &b, 0.3),
        Request::combine([(&a, slab(0.0, 0.6)), (&b, slab(0.6, 1.0))]),
        Request::encode(&crate::source(&surface(&a))),
        Request::vary(&a, 0.3),
        Request::reconstruct(&crate::cloud(&surface(&a), 20_000, true), 64),
    ];
    for (request, prop) in requests.iter().zip(gpu.generate_many(&requests)) {
        let score = f_score(&surface(&cpu.generate(request).unwrap()), &surface(&prop.unwrap()));
        assert!(score >= 0.98, "{request:?} scores {score}");
    }
}

#[test]
fn a_lent_device_may_be_destroyed_in_the_middle_of_a_job() {
    if Gpu::for_tests().is_none() {
        return;
    }
    let request = Request::new("barrel");
    let expected = surface(&generate(&open(Backend::Cpu), request.clone()));
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    for (backend, threads, delay) in
        [0, 30, 300].into_iter().flat_map(|delay| [(Backend::Auto, 0, delay), (Backend::Gpu, 2, delay)])
    {
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let options = Options::default().backend(backend).threads(threads);
        let context = Context::with_device(Pack::builtin().unwrap(), options, device.clone(), queue).unwrap();
        let early = context.submit(&request, 0).unwrap();
        early.wait_for(std::time::Duration::from_millis(delay));
        device.destroy();
        let (early, late) = (early.wait(), context.generate(&request));
        if backend == Backend::Auto {
            assert!([early, late].into_iter().all(|prop| f_score(&surface(&prop.unwrap()), &expected) >= 0.98));
            assert!(context.adapter().is_none());
        } else {
            assert!(matches!((early, late), (Ok(_) | Err(Error::Gpu(_)), Err(Error::Gpu(_)))));
        }
    }
}
