"""The general runtimes, each as a way to turn a PyTorch module into a function."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnxruntime
import torch
from torch import Tensor, nn

Function = Callable[..., Sequence[Any]]


class Eager:
    """PyTorch as it is."""

    name = "PyTorch"

    def __init__(self, threads: int) -> None:
        self.threads = threads

    def prepare(self, module: nn.Module, example: Sequence[Tensor], growing: dict[int, int] | None = None) -> Function:
        """`growing` maps each input whose length changes to that axis."""
        return module.eval()

    def array(self, tensor: Tensor) -> Any:
        """An input in the engine's own type."""
        return tensor

    def activate(self) -> None:
        """Readies the engine for a timing."""
        torch.set_num_threads(self.threads)


class Compiled(Eager):
    """Inductor, with frozen and packed weights."""

    name = "`torch.compile`"

    def prepare(self, module: nn.Module, example: Sequence[Tensor], growing: dict[int, int] | None = None) -> Function:
        options = {"freezing": True, "cpp_wrapper": True, "cpp.dynamic_threads": True}
        return torch.compile(module.eval(), dynamic=None if growing else False, options=options)  # type: ignore[arg-type]


class Onnx(Eager):
    """ONNX Runtime with all of its graph optimisations, which is its default."""

    name = "ONNX Runtime"

    def prepare(self, module: nn.Module, example: Sequence[Tensor], growing: dict[int, int] | None = None) -> Function:
        names, model = [f"input{index}" for index in range(len(example))], io.BytesIO()
        axes = {names[index]: {axis: f"length{index}"} for index, axis in (growing or {}).items()}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(module.eval(), tuple(example), model, input_names=names, dynamic_axes=axes, dynamo=False)  # type: ignore[arg-type]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        # Several sessions take turns, and each has threads of its own that would spin through the others' turns.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(model.getvalue(), options)
        used = [(entry.name, names.index(entry.name)) for entry in session.get_inputs()]
        return lambda *inputs: session.run(None, {name: inputs[index] for name, index in used})

    def array(self, tensor: Tensor) -> np.ndarray:
        return tensor.contiguous().numpy()


def engines(threads: int) -> list[Eager]:
    """Every runtime on one thread and on all, since small products can be faster on one."""
    # Each engine compiles the same modules for its own shapes and threads.
    torch.compiler.config.recompile_limit = 64
    return [kind(count) for kind in (Eager, Compiled, Onnx) for count in sorted({1, threads})]


def label(engine: Eager) -> str:
    """For a table."""
    return f"{engine.name}, {engine.threads} thread{'s' * (engine.threads > 1)}"
