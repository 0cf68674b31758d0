name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        debian: [12, 13]  # only 13 has the headers for chapters 33 and 34
    container: debian:${{ matrix.debian }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test
      - name: Keep the JUnit results
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: junit-${{ matrix.debian }}
          path: build/junit.xml
      - name: Keep the difference pictures of failures
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: differences-${{ matrix.debian }}
          path: build/test-output/**/*.diff.ppm
          if-no-files-found: ignore

  # These runners have no Vulkan driver, so they only build.
  windows:
    runs-on: windows-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
      - uses: jakoch/install-vulkan-sdk-action@v1
      - run: cmake --preset windows && cmake --build --preset windows
        shell: cmd

  macos:
    runs-on: macos-26
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: brew bundle
      - run: cmake --preset macos && cmake --build --preset macos
