"""PolyGen's tokens a second against the general runtimes. All follow the same meshes, with KV caches."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
import polygen_peer
import torch
from engines import Function, engines, label
from timer import BUILT, ROOT, RUST, Setup, Timer, ratios, run, spread, table, warm

from propsmith_training.pack import PolygenPack
from propsmith_training.polygen.stages import Meshes

PACK = ROOT / "sdk/packs/polygen/polygen.safetensors"


def _follow(step: Function, given: list[Any], cache: list[Any]) -> Any:
    inputs, added, turns = given
    for described, turn in zip(inputs, turns, strict=True):
        scores, *cache = step(described, added, turn, *cache)
    return scores


def measure(setup: Setup) -> None:
    """Prints a table. Only Propsmith's clock includes the face encoder, the features, the masks and the pointers."""
    for name in setup.classes:
        (setup.folder / "classes" / name).mkdir(parents=True)
    dataset, count = setup.folder / "lowpoly", f"--procedural={len(setup.seeds)}"
    run(BUILT / "propsmith", "dataset", setup.folder / "classes", "--lowpoly", count, "-o", dataset)
    pack, timer, peers = PolygenPack.load(PACK), Timer(RUST, setup.threads), engines(setup.threads)
    meshes, vertex_model, face_model = Meshes(dataset, pack), pack.vertex_model, pack.face_model
    modules = [polygen_peer.VertexStep(vertex_model), polygen_peer.FaceStep(face_model)]
    seconds: dict[str, list[float]] = defaultdict(list)
    tokens, prepared = [], {}
    for index in range(len(meshes.labels)):
        ours = np.reshape(timer.ask("tokens", dataset, index), (2, 3))
        seconds["Propsmith"].append(ours[:, 0].sum())
        tokens.append(ours[:, 1].sum())
        (vertices,), (faces,) = (meshes.groups(np.array([index]), condition, 1, None) for condition in ("none", None))
        bits = [float(vertex_model(vertices).sum()), float(face_model(faces)[..., 0].sum())]
        if not np.allclose(ours[:, 2], bits, rtol=0.01, atol=0.5):
            raise SystemExit(f"mesh {index} takes {ours[:, 2]} bits, and {bits} in PyTorch")
        steps = [int(vertices["scored"][0, :, 0].sum()), int(ours[1, 1])]
        inputs = [vertices["features"][0, : steps[0]], polygen_peer.face_inputs(face_model, faces)[: steps[1]]]
        uncached = [vertex_model.scores(vertices)[-1][0][0, steps[0] - 1], face_model.scores(faces)[0][0, steps[1] - 1]]
        for engine in peers:
            engine.activate()
            seconds[label(engine)].append(0.0)
            for module, model, rows, expected in zip(
                modules, (vertex_model, face_model), inputs, uncached, strict=True
            ):
                added = polygen_peer.embeddings(model, int(faces["labels"]), int(faces["styles"]))
                turns, cache = polygen_peer.rotations(len(rows)), polygen_peer.caches(model, 2)
                if (key := (label(engine), module)) not in prepared:
                    growing = dict.fromkeys(range(3, 3 + len(cache)), 1)
                    prepared[key] = engine.prepare(module, [rows[0], added, turns[0], *cache], growing)
                empty = [engine.array(part) for part in polygen_peer.caches(model, 0)]
                given = [engine.array(part) for part in (rows, added, turns)]
                scores, taken = warm(partial(_follow, prepared[key], given, empty))
                seconds[label(engine)][-1] += taken
                if not torch.allclose(torch.as_tensor(scores)[0, -len(expected) :], expected, atol=0.02):
                    raise SystemExit(f"{label(engine)} scores mesh {index} differently")

    def row(name: str, own: list[float]) -> list[str]:
        rates = (count / taken for count, taken in zip(tokens, own, strict=True))
        return [name, spread(rates, digits=0), ratios(own, seconds["Propsmith"]) * (name != "Propsmith")]

    table(["PolyGen", "Tokens a second", "Time over Propsmith's"], (row(*entry) for entry in seconds.items()))
