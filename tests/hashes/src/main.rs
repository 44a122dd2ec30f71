//! Prints one hash for each instruction set, thread count and floating-point mode. All must be equal, on any machine.

use propsmith::lowpoly::Voxels;
use propsmith::{
    Collider, Context, Edit, Isa, Options, Pack, Part, PointCloud, Regenerate, Request, Result, SourceMesh,
};
use std::hash::{DefaultHasher, Hasher};

fn flush_denormals_to_zero() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the pointer is valid. Engines leave their threads in this mode, which is the point of the check.
    unsafe {
        std::arch::asm!("ldmxcsr [{}]", in(reg) &0x9fc0_u32);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("msr fpcr, {}", in(reg) 1_u64 << 24);
    }
    assert_eq!((std::hint::black_box(f32::MIN_POSITIVE) / 2.0).to_bits(), 0);
}

fn hash(options: Options) -> Result<u64> {
    let context = Context::with_pack(Pack::builtin()?, options)?;
    let request = |class| Request::new(class).seed(7).steps(4);
    let chair = context.generate(&request("chair").lods(3).collider(Collider::Hulls).lightmap_uvs(true))?;
    let (rock, slab) =
        (context.generate(&request("rock").tangents(true))?, |from, to| Part::Slab { axis: 1, from, to });
    let requests = [
        Request::edit(&chair, Edit::default().shift(3, [0.0, 0.05, 0.0]).regenerate(Regenerate::Moved)),
        Request::lowpoly("lamp").seed(7).lods(2),
        Request::lowpoly_from(&Voxels::new([1, 2, 1], &[1, 1], &[])?.into()),
        Request::blend(&rock, &chair, 0.2),
        Request::combine([(&rock, slab(0.0, 0.5)), (&rock, slab(0.5, 1.0))]),
        Request::encode(&SourceMesh::new(&chair.mesh().positions, &chair.mesh().indices, &[])?).lowest_fit(0.0),
        Request::reconstruct(&PointCloud::new(&rock.mesh().positions, &rock.mesh().normals, &[])?, 64),
    ];
    let mut hasher = DefaultHasher::new();
    for prop in context.generate_many(&requests).into_iter().chain([Ok(chair), Ok(rock)]) {
        hasher.write(&prop?.to_glb());
    }
    Ok(hasher.finish())
}

fn main() -> Result<()> {
    let print = |isa: Isa, threads: usize, mode: &str| {
        hash(Options::default().isa(isa).threads(threads))
            .map(|hash| println!("{hash:016x} {}, {threads} threads, denormals {mode}", isa.name()))
    };
    Isa::available().into_iter().try_for_each(|isa| print(isa, 2, "kept"))?;
    flush_denormals_to_zero();
    [0, 2].into_iter().try_for_each(|threads| print(Isa::best(), threads, "flushed"))
}
