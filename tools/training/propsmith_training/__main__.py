"""The trainer's command line. `docs/training.md` walks through it."""

import argparse
import sys
from pathlib import Path

import torch

from . import cluster, loop, stages
from .architecture import Architecture
from .data import Catalogue, Dataset
from .native import Polygons
from .pack import DENOISERS, POLYGEN_MODELS, Pack, PolygenPack, SlidePack
from .polygen import stages as polygen_stages
from .polygen.architecture import PolygenArchitecture
from .run import Run

BATCH_SIZES = {"autoencoder": 24, "decoder": 24, "positions": 384, "features": 96, "vertices": 3200, "faces": 4000}
SAMPLING_SETTINGS = {
    "temperature": "scales the sampling noise; below 1, props are more typical",
    "guidance": "above 1, props show their class more strongly, at twice the denoiser's cost",
    "nucleus": "PolyGen draws only the likeliest tokens, up to this total probability",
}
# Each has its field in a class, its range and its meaning.
CLASS_SETTINGS = {
    "--fitted-share": ("fitted_share", 0, 1, "the share of a class's low-poly props in the style fitted to art"),
    "--class-temperature": ("temperature", 0.05, 2, "the temperature of one class's low-poly vertices"),
}


def _check_suits(pack: Pack, catalogue: Catalogue) -> None:
    if isinstance(pack, PolygenPack) != catalogue.is_lowpoly:
        built = "without" if catalogue.is_lowpoly else "with"
        raise ValueError(f"a {pack.header['generator']} pack needs a dataset built {built} --lowpoly")


def _init(options: argparse.Namespace) -> None:
    run = Run(options.run)
    if run.start.exists():
        raise ValueError(f"{options.run} already holds a run")
    catalogue = Catalogue(options.dataset)
    known, start = catalogue.classes, Pack.load(options.pack) if options.pack else None
    if start:
        _check_suits(start, catalogue)
    names = options.classes or (start.class_names if start and set(start.class_names) <= set(known) else list(known))
    if missing := [name for name in names if name not in known]:
        raise ValueError(f"the dataset has no class {missing[0]}; it has {', '.join(known)}")
    classes = [known[name] for name in names]
    if catalogue.is_lowpoly:
        classes = [
            {**entry, "fitted_share": polygen_stages.fitted_share(catalogue, entry["name"])} for entry in classes
        ]
    if start:
        pack = start.with_classes(classes)
    elif catalogue.is_lowpoly:
        pack = PolygenPack.untrained(classes, Polygons(options.dataset).palette(), PolygenArchitecture())
    else:
        pack = SlidePack.untrained(classes, Architecture())
    options.run.mkdir(parents=True, exist_ok=True)
    pack.save(run.start)


def _train(options: argparse.Namespace) -> None:
    if options.threads:
        torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    if torch.cuda.is_available():
        torch.cuda.set_device(loop.device())
        # TF32 is as exact as a pack's weights.
        torch.set_float32_matmul_precision("high")
    run = Run(options.run)
    pack, stage, batch_size = run.pack(), options.stage, options.batch or BATCH_SIZES[options.stage]
    _check_suits(pack, Catalogue(options.dataset))
    if stage not in pack.STAGES:
        raise ValueError(f"this run has no stage {stage}; it has {', '.join(pack.STAGES)}")
    if unknown := set(options.emphasis) - set(pack.class_names):
        raise ValueError(f"--emphasis takes classes of the run, and {unknown.pop()} is none")
    art_shares = {name: float(share) for name, share in options.art_share}
    if not all(name in pack.class_names and 0 < share <= 1 for name, share in art_shares.items()):
        raise ValueError("--art-share takes a class of the run, and a number above 0 and at most 1")
    if (options.skip or art_shares) and stage not in DENOISERS:
        raise ValueError(f"--skip and --art-share are for the stages {' and '.join(DENOISERS)}")
    if isinstance(pack, PolygenPack):
        task = polygen_stages.task(pack, options.dataset, stage, batch_size, options.rate, options.emphasis)
    else:
        assert isinstance(pack, SlidePack)
        skipped = map(str.strip, options.skip.read_text(encoding="utf-8-sig").splitlines()) if options.skip else []
        dataset = Dataset(options.dataset, list(filter(None, skipped)), art_shares)
        classes = pack.class_names + options.emphasis
        if stage in DENOISERS:
            task = stages.denoiser_task(pack, dataset, stage, batch_size, options.rate, classes, options.examples)
        else:
            task = stages.autoencoder_task(pack, dataset, stage, batch_size, options.rate, classes)
    with cluster.joined(loop.device()):
        loop.train(run, task, options.minutes)


def _export(options: argparse.Namespace) -> None:
    pack = Run(options.run).pack()
    if options.credits:
        pack.header["credits"] = options.credits.read_text(encoding="utf-8-sig")
    models = POLYGEN_MODELS if isinstance(pack, PolygenPack) else DENOISERS
    for setting in SAMPLING_SETTINGS:
        for name, value in zip(models.values(), getattr(options, setting) or [], strict=False):
            if setting not in pack.header["networks"][name]:
                raise ValueError(f"a {pack.header['generator']} pack has no {setting}")
            pack.header["networks"][name][setting] = value
    for flag, (field, low, high, _) in CLASS_SETTINGS.items():
        for name, value in getattr(options, field + "_by_class"):
            if not isinstance(pack, PolygenPack) or name not in pack.class_names or not low <= float(value) <= high:
                raise ValueError(f"{flag} takes a class of a low-poly pack, and a number from {low} to {high}")
            pack.header["classes"][pack.class_names.index(name)][field] = float(value)
    pack.save(options.output)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m propsmith_training", description=__doc__)
    commands = parser.add_subparsers(required=True)

    init = commands.add_parser("init", help="create a run")
    init.set_defaults(action=_init)
    init.add_argument("--pack", type=Path, help="start from this pack's weights instead of random ones")
    init.add_argument("--classes", nargs="+", help="the classes to generate; the others only teach the autoencoder")

    train = commands.add_parser("train", help="train one stage, resuming from its checkpoint")
    train.set_defaults(action=_train)
    train.add_argument("--stage", choices=BATCH_SIZES, required=True)
    train.add_argument("--minutes", type=float, required=True, help="the stage's whole budget in this run")
    train.add_argument("--rate", type=float, default=3e-3, help="peak learning rate")
    train.add_argument("--batch", type=int, help="examples a step; for PolyGen, tokens")
    train.add_argument("--examples", type=int, default=4000, help="examples of each class prepared for a denoiser")
    train.add_argument("--emphasis", nargs="+", default=[], metavar="CLASS", help="train more on these classes")
    train.add_argument("--skip", type=Path, metavar="FILE", help="lists meshes that a denoiser should not imitate")
    art_share = "the share of a class's examples that are art, beside its procedural family"
    train.add_argument("--art-share", nargs=2, action="append", default=[], metavar=("CLASS", "VALUE"), help=art_share)
    train.add_argument("--threads", type=int)

    export = commands.add_parser("export", help="write the run's latest weights as a pack")
    export.set_defaults(action=_export)
    export.add_argument("--output", "-o", type=Path, required=True)
    export.add_argument("--credits", type=Path, help="a text file of credits to store in the pack")
    for flag, (field, _, _, meaning) in CLASS_SETTINGS.items():
        pairs = ("CLASS", "VALUE")
        export.add_argument(
            flag, dest=field + "_by_class", nargs=2, action="append", default=[], metavar=pairs, help=meaning
        )
    for setting, meaning in SAMPLING_SETTINGS.items():
        export.add_argument(f"--{setting}", type=float, nargs=2, metavar=("FIRST", "SECOND"), help=meaning)

    for command in (init, train, export):
        command.add_argument("run", type=Path, help="the run's folder")
    for command in (init, train):
        command.add_argument("--dataset", type=Path, required=True, help="a folder from `propsmith dataset`")
    return parser


def main(arguments: list[str]) -> None:
    """Runs one command."""
    options = _parser().parse_args(arguments)
    try:
        options.action(options)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
