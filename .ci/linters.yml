name: vkmini-linters
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ruff
  - mypy
  - actionlint
  # for its type annotations
  - matplotlib-base
