"""How well the machine is used: the matrix kernel, threads and memory."""

import statistics

from timer import BUILT, RUST, Setup, Timer, ratios, run, spread, table

# Rows, inputs and outputs, and how the built-in SLIDE pack multiplies them.
LAYERS = [
    (24, 192, 576, "integers"),
    (24, 384, 192, "integers"),
    (3, 192, 576, "integers"),
    (24, 192, 576, "floats"),
    (24, 384, 192, "floats"),
    (192, 96, 288, "floats"),
    (192, 192, 96, "floats"),
]
TURNS = 15
BATCH = 16


def kernel(_: Setup) -> None:
    """Prints a table, for one thread."""
    timer = Timer(RUST, 1)

    def row(layer: tuple[int, int, int, str]) -> list[str]:
        turns = [timer.ask("product", *layer) + timer.ask("peak") for _ in range(TURNS)]
        own, peak = map(list, zip(*turns, strict=True))
        return [" x ".join(map(str, layer[:3])), layer[3], spread(own, 1e-9, 0), ratios(own, peak)]

    table(["Rows, inputs, outputs", "In", "Billion multiply-adds a second", "Over the FMA peak"], map(row, LAYERS))


def threads(setup: Setup) -> None:
    """Prints what all threads gain over one."""
    one, every = Timer(RUST, 1), Timer(RUST, setup.threads)
    gains: dict[str, list[float]] = {"One prop": [], f"{BATCH} at once": [], "The FMA loop": []}
    for name, seed in ((name, seed) for name in setup.classes for seed in setup.seeds[:2]):
        for title, count in zip(gains, (1, BATCH), strict=False):
            gains[title].append(
                one.make("generate", name, seed, count)[0] / every.make("generate", name, seed, count)[0]
            )
        gains["The FMA loop"].append(statistics.median(every.ask("peak")[0] / one.ask("peak")[0] for _ in range(3)))
    table(
        ["Work", f"{setup.threads} threads over one"], ([title, spread(own, digits=2)] for title, own in gains.items())
    )


def memory(setup: Setup) -> None:
    """Prints the command line's peak. It needs GNU time."""

    def peak(command: str, name: str, count: int) -> str:
        report, options = setup.folder / "peak", [f"--count={count}", f"--threads={setup.threads}"]
        run("time", "-f%M", f"-o{report}", BUILT / "propsmith", command, name, *options, "-o", setup.folder / "props")
        return f"{int(report.read_text()) / 1024:.0f}"

    counts = (1, 100, 1000, 10_000)
    rows = (
        [f"`{command} lamp`", *(peak(command, "lamp", count) for count in counts)]
        for command in ("generate", "lowpoly")
    )
    table(["Peak MB, by props", *(f"{count:,}" for count in counts)], rows)
    print(
        "\nOne prop of each class peaks at",
        max((peak("generate", name, 1) for name in setup.classes), key=int),
        "MB or less",
    )
