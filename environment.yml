# The current stack, for scripts/test --stack current and for machines without apt.
name: vkmini
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - make
  - git
  - pkg-config
  - python>=3.11
  - libvulkan-headers>=1.4
  - libvulkan-loader
  - vulkan-validation-layers
  - mesa-lavapipe
  - glfw
  - shaderc
  - spirv-tools
  - spirv-headers
  - cli11
  - fmt
  - xxhash
  - libpng
  - zlib
  - glm
  - nlohmann_json
  - tomlplusplus
  - gtest
  - gmock
  - numpy
  - xorg-xorgproto
  - matplotlib-base
  - mkdocs-material
