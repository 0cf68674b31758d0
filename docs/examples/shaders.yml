name: shaders
on: pull_request
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12 # a fixed driver, so that results stay the same
    defaults:
      run:
        shell: bash # a failure then survives the pipe below
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/vkmini.deb mesa-vulkan-drivers
      - run: vkconst check --markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: differences
          path: vkconst-differences
