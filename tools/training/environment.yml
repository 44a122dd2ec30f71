name: propsmith
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch=2.13.0
  - numpy=2.5.4
  - safetensors=0.8.0
  # The benchmark's marching cubes.
  - scikit-image=0.26.0
  - mypy=1.20.0
  - pytest=9.1.1
  - ruff=0.16.9
