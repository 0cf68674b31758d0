name: vkmini-zig
channels:
  - conda-forge
  - nodefaults
dependencies:
  - zig>=0.15
