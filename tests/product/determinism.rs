use propsmith::{Context, Isa, Options, Request};

fn requests() -> [Request; 3] {
    // Few steps, because the baseline instruction set fuses its multiply-adds in software.
    [Request::new("chair").seed(7), Request::new("tree").seed(u64::MAX), Request::new("car")].map(|r| r.steps(5))
}

fn one_by_one(options: Options) -> Vec<Vec<u8>> {
    let context = crate::context_with(options);
    requests().iter().map(|request| context.generate(request).unwrap().to_glb()).collect()
}

#[test]
fn bytes_are_equal_on_every_instruction_set_and_thread_count() {
    let expected = one_by_one(Options::default().threads(1));
    for (isa, threads) in Isa::available().into_iter().zip([2, 3, 7]) {
        assert!(
            one_by_one(Options::default().isa(isa).threads(threads)) == expected,
            "{} on {threads} threads",
            isa.name()
        );
    }
}

#[test]
fn a_prop_depends_neither_on_its_batch_nor_on_other_callers() {
    let (context, expected) = (Context::new().unwrap(), one_by_one(Options::default()));
    let batch = [crate::requests(&context, 1), requests().to_vec()].concat();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let props = context.generate_many(&batch).split_off(batch.len() - 3);
                assert!(props.into_iter().map(|prop| prop.unwrap().to_glb()).eq(expected.iter().cloned()));
            });
        }
    });
}
