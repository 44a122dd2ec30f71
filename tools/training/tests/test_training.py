import gc
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from propsmith_training import cluster, dragging, fixtures, loop, optimiser, search
from propsmith_training.__main__ import main
from propsmith_training.data import Dataset
from propsmith_training.modules import Attention, Context, Points
from propsmith_training.pack import PolygenPack, SlidePack
from propsmith_training.perturbation import EDITED_SHARE, perturbed
from propsmith_training.polygen import fixtures as polygen_fixtures
from propsmith_training.polygen.stages import Meshes
from propsmith_training.run import Run
from propsmith_training.stages import denoiser_task, painted

ROOT = Path(__file__).parents[3]
TINY = ROOT / "sdk/tests/fixtures/tiny.safetensors"
TETRAHEDRON = "v -1 0 0\nv 1 0 0\nv 0 0 2\nv 0 {} 1\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n"


def propsmith(*arguments):
    command = ["cargo", "run", "--quiet", "--release", "--", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def trainer(*arguments):
    main(list(map(str, arguments)))


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    meshes, folder = tmp_path_factory.mktemp("meshes"), tmp_path_factory.mktemp("dataset")
    for name in ("rock", "tent"):
        (meshes / name).mkdir()
        for height in (1, 2, 3):
            (meshes / name / f"{height}.obj").write_text(TETRAHEDRON.format(height))
    propsmith("dataset", meshes, "--procedural", 2, "-o", folder)
    return folder


def test_the_committed_fixtures_are_what_pytorch_computes():
    expected = load_file(TINY.with_name("expected.safetensors"))
    torch.testing.assert_close(fixtures.outputs(SlidePack.load(TINY)), expected, atol=1e-3, rtol=1e-3)


def test_the_committed_polygen_fixtures_are_what_pytorch_computes():
    expected = load_file(TINY.with_name("expected-polygen.safetensors"))
    found = polygen_fixtures.outputs(PolygenPack.load(TINY.with_name("tiny-polygen.safetensors")), expected)
    torch.testing.assert_close(found, {name: expected[name] for name in found}, atol=1e-3, rtol=1e-3)


def test_a_polygen_pack_trains_on_its_own_kind_of_dataset_and_the_runtime_loads_it(dataset, tmp_path):
    meshes, lowpoly, run, output = (tmp_path / name for name in ("meshes", "lowpoly", "run", "mine.safetensors"))
    (meshes / "table").mkdir(parents=True)
    for height in range(1, 7):
        (meshes / "table" / f"{height}.obj").write_text(TETRAHEDRON.format(height))
    propsmith("dataset", meshes, "--lowpoly", "--procedural", 8, "-o", lowpoly)
    start = TINY.with_name("tiny-polygen.safetensors")
    with pytest.raises(SystemExit, match="needs a dataset built with --lowpoly"):
        trainer("init", run, "--dataset", dataset, "--pack", start)
    trainer("init", run, "--dataset", lowpoly, "--pack", start)
    for stage in ("vertices", "faces"):
        trainer("train", run, "--dataset", lowpoly, "--stage", stage, "--minutes", 0.1, "--batch", 400)
    by_class = "--fitted-share", "table", 0.25, "--class-temperature", "table", 0.75
    trainer("export", run, "-o", output, "--nucleus", 0.5, 0.6, *by_class)

    assert propsmith("classes", "--pack", output) == "table\n"
    trained = PolygenPack.load(output)
    assert [trained.header["classes"][0][key] for key in ("fitted_share", "temperature")] == [0.25, 0.75]
    before, after = PolygenPack.load(start).tensors(), trained.tensors()
    assert [name for name in before if torch.equal(before[name], after[name])] == []
    data = Meshes(lowpoly, trained)
    held_out = data.columns["split"] == "validation"
    assert held_out.any()
    assert not (data.weights(regular=True) + data.weights(regular=False))[held_out].any()


def test_low_poly_shapes_are_drawn_by_emphasis_and_by_votes(tmp_path):
    for name in ("rock", "table"):
        (tmp_path / "meshes" / name).mkdir(parents=True)
    propsmith("dataset", tmp_path / "meshes", "--lowpoly", "--procedural", 4, "-o", tmp_path / "data")
    start = TINY.with_name("tiny-polygen.safetensors")
    trainer("init", tmp_path / "run", "--dataset", tmp_path / "data", "--pack", start, "--classes", "rock", "table")
    data = Meshes(tmp_path / "data", Run(tmp_path / "run").pack(), ["rock", "rock"])
    assert data.weights(regular=True)[data.columns["class"] == "rock"].sum() == pytest.approx(0.75)
    data.columns["votes"][0] = 3
    assert data.weights(regular=True)[0] == pytest.approx(0.75 * (1 / 2 + 1 / 2 / 4))
    manifest = tmp_path / "data/dataset.json"
    manifest.write_text(manifest.read_text().replace(',"votes":0', ""))
    with pytest.raises(ValueError, match="has no votes; build it again"):
        Meshes(tmp_path / "data", data.pack)


def test_a_denoiser_never_draws_a_skipped_mesh(dataset, tmp_path):
    def drawn(skipped):
        data = Dataset(dataset, skipped)
        weights = data.generator_weights("tent", "features", lambda shapes: np.ones(len(shapes)))
        return {Path(file).name[0] for file in data.columns["file"][weights > 0]}

    first = min(drawn([]))
    assert drawn([first]) == drawn([]) - {first}
    listed, run = tmp_path / "skipped.txt", tmp_path / "run"
    listed.write_text(f"{first} \r\n\r\nold shed\r\n", encoding="utf-8-sig")
    trainer("init", run, "--dataset", dataset, "--pack", TINY)
    refusals = {"positions": "has no mesh old shed to skip", "decoder": "--skip and --art-share are for the stages"}
    for stage, message in refusals.items():
        with pytest.raises(SystemExit, match=message):
            trainer("train", run, "--dataset", dataset, "--stage", stage, "--minutes", 1, "--skip", listed)


def test_a_class_takes_its_own_share_of_art(dataset, tmp_path):
    def share(art_shares):
        data = Dataset(dataset, art_shares=art_shares)
        weights = data.generator_weights("rock", "positions", lambda shapes: np.ones(len(shapes)), halves=2)
        return weights[~data.columns["procedural"]].sum()

    assert share({"rock": 0.01}) == pytest.approx(0.01)
    assert share({"tent": 0.01}) == share({}) > 0.02
    trainer("init", tmp_path, "--dataset", dataset, "--pack", TINY)
    for wrong in [("shed", 0.5), ("rock", 0), ("rock", "nan")]:
        with pytest.raises(SystemExit, match="--art-share takes a class"):
            trainer("train", tmp_path, "--dataset", dataset, "--stage=positions", "--minutes=1", "--art-share", *wrong)


def test_only_the_feature_model_sees_some_whole_props_of_a_symmetric_class(dataset, tmp_path):
    trainer("init", tmp_path, "--dataset", dataset, "--pack", TINY, "--classes", "tent")

    def sizes(stage):
        task = denoiser_task(Run(tmp_path).pack(), Dataset(dataset), stage, 34, 1e-3, ["tent"], 32)
        return [clean.shape[:2] for clean, _, _ in task.batch()]

    assert sizes("positions") == [(34, 8)]
    assert sizes("features") == [(32, 8), (2, 16)]


def test_only_unpainted_shapes_take_a_coat_and_both_halves_take_the_same():
    cloud, coats = torch.rand(6, 5, 9), torch.rand(4, 3)
    seeds = np.array([1, 1, 2, 2, 3, 3], np.uint64)
    found = painted(cloud.clone(), np.array([False] * 4 + [True] * 2), seeds, coats)
    assert torch.equal(found[..., :6], cloud[..., :6])
    assert torch.equal(found[4:], cloud[4:])
    assert torch.equal(found[:4, :, 6:], coats[[1, 1, 2, 2], None].expand(4, 5, 3))


def test_a_pack_is_fine_tuned_to_new_classes_and_the_runtime_loads_it(dataset, tmp_path):
    run, output = tmp_path / "run", tmp_path / "mine.safetensors"
    trainer("init", run, "--dataset", dataset, "--pack", TINY)
    for stage in ("autoencoder", "decoder", "positions", "features"):
        options = ["--dataset", dataset, "--stage", stage, "--minutes", 0.02, "--examples", 8, "--batch", 4]
        trainer("train", run, *options, "--emphasis", "tent")
    with pytest.raises(SystemExit, match="sofa is none"):
        trainer("train", run, *options, "--emphasis", "sofa")
    trainer("export", run, "-o", output)

    assert propsmith("classes", "--pack", output) == "rock\ntent\n"
    before, after = SlidePack.load(run / "start.safetensors").tensors(), SlidePack.load(output).tensors()
    assert [name for name in before if torch.equal(before[name], after[name])] == []
    frozen, tuned = (Run(run).checkpoint(stage)["average"] for stage in ("autoencoder", "decoder"))
    assert all(torch.equal(frozen[name], tuned[name]) for name in frozen if name.startswith("encoder"))


def test_training_resumes_from_its_checkpoint(dataset, tmp_path):
    trainer("init", tmp_path, "--dataset", dataset, "--pack", TINY)
    progress = []
    for minutes in (0.01, 0.01, 0.1):
        trainer("train", tmp_path, "--dataset", dataset, "--stage", "positions", "--minutes", minutes, "--examples", 8)
        progress.append(Run(tmp_path).checkpoint("positions")["progress"])
    assert progress[0] == progress[1]
    assert progress[2]["steps"] > progress[1]["steps"] > 0


def test_a_loss_that_leaps_ends_the_run_and_keeps_its_last_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", {"cpu": 1e-9, "cuda": 1e-9})
    model, inputs = torch.nn.Linear(1, 1), iter([1.0, 1.0, 1000.0])
    torch.nn.init.ones_(model.weight)
    torch.nn.init.zeros_(model.bias)
    task = loop.Task("positions", model, model, {"v": 1.0}, lambda: [torch.tensor([next(inputs)])], 1, 1e-3)
    with pytest.raises(ValueError, match="positions has diverged"):
        loop.train(Run(tmp_path), task, 1)
    assert Run(tmp_path).checkpoint("positions")["progress"]["steps"] == 2


def test_no_rounding_noise_reaches_the_bias_of_the_keys():
    block, points = Attention(32, 1, 32, 4.0, 0), Points(torch.rand(2, 8, 3), torch.randn(2, 8, 32))
    with torch.autocast("cpu", torch.bfloat16):
        block(points, Context()).features.square().sum().backward()
    assert block.qkv.bias.grad.view(3, -1).any(1).tolist() == [True, False, True]


def test_two_processes_train_one_model_under_torchrun(dataset, tmp_path):
    trainer("init", tmp_path, "--dataset", dataset, "--pack", TINY)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    train = ["-m", "propsmith_training", "train", tmp_path, "--dataset", dataset, "--stage", "autoencoder"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tools/training"), "GLOO_SOCKET_IFNAME": "lo"}
    command = [*torchrun, "--nproc-per-node=2", *train, "--minutes=0.05", "--batch=4"]
    printed = subprocess.run(
        command, env=environment, check=True, stdout=subprocess.PIPE, text=True, timeout=300
    ).stdout

    progress = Run(tmp_path).checkpoint("autoencoder")["progress"]
    assert progress["examples"] == 2 * 4 * progress["steps"] > 0
    assert printed.count("autoencoder 0.") == 1


def test_the_shared_loss_is_freed_before_its_process_group(dataset, tmp_path, monkeypatch):
    """The other order deadlocks now and then."""
    distributed, alive = torch.distributed, []
    start, destroy = distributed.init_process_group, distributed.destroy_process_group

    def count_and_destroy():
        alive.append(sum(type(value) is torch.nn.parallel.DistributedDataParallel for value in gc.get_objects()))
        destroy()

    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setattr(cluster, "size", lambda: 2)
    alone = {"store": distributed.HashStore(), "rank": 0, "world_size": 1}
    monkeypatch.setattr(distributed, "init_process_group", lambda **options: start(**options, **alone))
    monkeypatch.setattr(distributed, "destroy_process_group", count_and_destroy)
    trainer("init", tmp_path, "--dataset", dataset, "--pack", TINY)
    trainer("train", tmp_path, "--dataset", dataset, "--stage=positions", "--minutes=0.001", "--examples=4")
    assert alive == [0]


def test_bent_probes_measure_the_bent_surface():
    torch.manual_seed(0)
    control = torch.rand(4, 24, 3)
    moves = dragging.random_moves(control)
    # Probes just above the plane z = 0.5, and three points of that plane below each.
    position = torch.rand(4, 50, 3).index_fill(-1, torch.tensor(2), 0.502)
    probes = torch.cat([position, torch.tensor([0, 0, 1, 0, 0, 0, 0.002]).expand(4, 50, 7)], -1)
    offsets = torch.tensor([[0, 0, -0.002], [0.002, 0, -0.002], [0, 0.002, -0.002]])
    a, b, c = (dragging.bend(position + offset, control, moves)[0] for offset in offsets)
    normal = torch.nn.functional.normalize(torch.cross(b - a, c - a, -1), dim=-1)

    bent = dragging.bend_probes(probes, control, moves)
    assert (bent[..., :3] - position).norm(dim=-1).max() > 0.1
    torch.testing.assert_close(bent[..., 3:6], normal, atol=0.02, rtol=0)
    torch.testing.assert_close(bent[..., 9], ((bent[..., :3] - a) * normal).sum(-1), atol=1e-4, rtol=0)


def test_validation_shapes_are_never_drawn_for_training(dataset):
    data = Dataset(dataset)
    data.columns["split"] = np.where(np.arange(len(data.columns["split"])) % 2, "validation", "train")
    held_out = data.columns["split"] == "validation"
    for weights in (
        data.autoencoder_weights(["rock"], "train"),
        data.generator_weights("tent", "features", np.ones_like),
    ):
        assert weights.sum() == pytest.approx(1)
        assert not weights[held_out].any()


def test_a_damaged_pack_and_an_unknown_class_are_named(dataset, tmp_path):
    damaged = tmp_path / "damaged.safetensors"
    damaged.write_bytes(TINY.read_bytes()[:-2] + b"!!")
    with pytest.raises(SystemExit, match="is damaged"):
        trainer("init", tmp_path / "a", "--dataset", dataset, "--pack", damaged)
    with pytest.raises(SystemExit, match="no class yurt; it has rock, tent"):
        trainer("init", tmp_path / "b", "--dataset", dataset, "--classes", "yurt")


def test_native_neighbours_match_torch():
    torch.manual_seed(0)
    queries, sources = torch.rand(2, 19, 3), torch.rand(2, 45, 3)
    distances = (queries[:, :, None] - sources[:, None]).norm(dim=-1)
    assert torch.equal(search.knn(queries, sources, 7), distances.topk(7, largest=False).indices)


def test_muon_evens_out_singular_values():
    torch.manual_seed(0)
    values = torch.linalg.svdvals(optimiser._orthogonalised(torch.randn(2, 96, 32) * torch.linspace(0.1, 1, 32)))
    assert 0.6 < values.min() <= values.max() < 1.3


@pytest.mark.parametrize("size", [1e-16, 1e-12, 1e-11, 1e10])
def test_muon_ignores_the_size_of_a_gradient(size):
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    gradient = torch.randn(1, 128, 1) * torch.randn(256)
    assert torch.allclose(optimiser._orthogonalised(size * gradient), optimiser._orthogonalised(gradient), atol=1e-3)


def test_a_gradient_that_is_not_finite_changes_no_weight_but_by_decay():
    model = torch.nn.ModuleDict({"qkv": torch.nn.Linear(4, 6)})
    steps, before = optimiser.Optimiser(model), [parameter.clone() for parameter in model.parameters()]
    (model["qkv"](torch.ones(4)).sum() * torch.inf).backward()
    steps.step(torch.tensor(0.01))
    torch.testing.assert_close(list(model.parameters()), before, rtol=1e-3, atol=0)


def test_perturbed_probes_stay_on_their_own_cloud():
    torch.manual_seed(0)
    networks = SlidePack.load(TINY).header["networks"]
    cloud, control = torch.rand(64, networks["cloud_points"], 9), torch.rand(64, 8, 3)
    examples = perturbed(networks, cloud, torch.nn.functional.pad(cloud, (0, 1)), control, torch.ones(64))
    is_still = ~examples.moves.any(dim=(1, 2))
    assert not is_still.all()
    assert not torch.equal(examples.cloud, cloud)
    kept = 64 - round(64 * EDITED_SHARE)
    assert torch.equal(examples.probes[:kept, :, :9], examples.cloud[:kept])
    torch.testing.assert_close(examples.probes[:, : examples.target.shape[1], :3], examples.target)


def test_art_that_decodes_badly_is_seldom_an_example_for_a_denoiser(dataset):
    data = Dataset(dataset)
    data.columns["split"][:] = "train"
    weights = data.generator_weights("tent", "features", lambda shapes: np.array([1.0, 1.0, 4.0]))
    clean, alike, blotched = weights[data.columns["class"] == "tent"]
    assert clean == alike > 10 * blotched > 0
