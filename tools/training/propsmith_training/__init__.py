"""Trains the networks of a Propsmith pack."""

import os

# PolyGen's batches come in many sizes, and PyTorch would keep forgetting the kernels that it compiled for them.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "16384")
