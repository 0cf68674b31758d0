# shellcheck shell=bash disable=SC2154 # setup.sh sets $root
# The libraries for the Windows build, made with MinGW from Debian 12's source packages.

windows=$root/.stacks/windows

# Unpacks source packages into this folder. Its own lists leave the system's apt as it is.
fetch_sources() {
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User=root)
    mkdir -p lists/partial
    echo "deb-src [signed-by=$debian_keys] $(debian_mirror) bookworm main" >sources.list
    "${apt[@]}" update
    "${apt[@]}" source "$@"
}

# Usage: [part=SUBFOLDER/] cross_build SOURCE_FOLDER [CMAKE FLAGS]
cross_build() {
    echo "Building $1 for Windows" >&3
    cmake -S "$1" -B "$1/out" -G Ninja --toolchain "$root/cmake/mingw.cmake" \
        --install-prefix "$windows" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" "${@:2}"
    cmake --build "$1/out" --parallel "$(nproc)" --target "${part:-}install"
}

# These are the same on every system.
copy_header_libraries() {
    dpkg -L libvulkan-dev spirv-headers libcli11-dev libglm-dev nlohmann-json3-dev libxxhash-dev \
        libtomlplusplus-dev |
        sed -nE 's#^/usr/((include|share/cmake)/.*)#\1#p' |
        tar -c -C /usr --no-recursion -T - | tar -x -C "$windows"
}

# Windows has the loader itself, so only its list of names is needed.
make_loader_import_library() {
    {
        printf 'LIBRARY vulkan-1.dll\nEXPORTS\n'
        grep -oP 'VKAPI_CALL \Kvk\w+' "$windows/include/vulkan/vulkan_core.h"
    } >vulkan-1.def
    x86_64-w64-mingw32-dlltool -d vulkan-1.def -l "$windows/lib/libvulkan-1.dll.a"
}

# GCC 12.2 turns a path into UTF-8, but reads one in the C locale's encoding. Later versions read
# UTF-8 too, and with this copy of the header so does this one.
mend_filesystem_header() {
    mkdir -p "$windows/include/bits"
    sed 's/_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>/_UCvt : codecvt_utf8_utf16<wchar_t>/' \
        "$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++/bits/fs_path.h)" \
        >"$windows/include/bits/fs_path.h"
}

build_shader_libraries() {
    # SPIRV-Tools precompiles its header only for MSVC. That halves the longest build here.
    echo 'cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-opt
        PRIVATE source/opt/pch_source_opt.h)' >precompile.cmake
    cross_build spirv-tools-*/ -DSPIRV-Headers_SOURCE_DIR="$windows" -DSPIRV_SKIP_EXECUTABLES=ON \
        -DSPIRV_WERROR=OFF -DCMAKE_PROJECT_INCLUDE="$PWD/precompile.cmake"
    cross_build glslang-*/ -DENABLE_GLSLANG_BINARIES=OFF -DENABLE_SPVREMAPPER=OFF \
        -DENABLE_CTEST=OFF -DENABLE_OPT=OFF
    # Debian's shaderc expects its libraries from the system, and does not name them all.
    local libraries="-L$windows/lib -lMachineIndependent -lGenericCodeGen -lOSDependent"
    libraries+=" -lOGLCompiler -lSPIRV-Tools-opt -lSPIRV-Tools"
    part=libshaderc/ cross_build shaderc-*/ -DSHADERC_SKIP_TESTS=ON -DSHADERC_SKIP_EXAMPLES=ON \
        -DSHADERC_SKIP_COPYRIGHT_CHECK=ON -Dglslang_SOURCE_DIR="$windows/include/glslang" \
        -DCMAKE_CXX_FLAGS="-I$windows/include" -DCMAKE_CXX_STANDARD_LIBRARIES="$libraries"
    cross_build spirv-cross-*/ -DSPIRV_CROSS_{STATIC,CLI,ENABLE_{TESTS,HLSL,CPP,REFLECT}}=OFF \
        -DSPIRV_CROSS_SHARED=ON
}

build_windows_libraries() {
    fetch_sources glfw3 fmtlib libpng1.6 googletest spirv-tools glslang shaderc spirv-cross
    copy_header_libraries
    make_loader_import_library
    cross_build glfw3-*/ -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF
    cross_build fmtlib-*/ -DFMT_{DOC,TEST}=OFF
    cross_build libpng1.6-*/ -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF
    cross_build googletest-*/
    build_shader_libraries
    mend_filesystem_header
}

# Builds them unless this same script has.
windows_libraries() {
    cmp -s "${BASH_SOURCE[0]}" "$windows/made-by.sh" && return
    echo "Building the Windows libraries, once, into $windows; build.log there has the output" >&2
    rm -rf "$windows"
    mkdir -p "$windows"/{lib,sources}
    (
        cd "$windows/sources" || exit
        unset CXXFLAGS
        trap '(($? == 0)) || tail -n 40 "$windows/build.log" >&3' EXIT
        build_windows_libraries
    ) 3>&2 >"$windows/build.log" 2>&1
    rm -rf "$windows/sources"
    cp "${BASH_SOURCE[0]}" "$windows/made-by.sh"
}

use_windows_stack() {
    install build test windows
    windows_libraries
    build=$root/build-windows
    export CMAKE_TOOLCHAIN_FILE=$root/cmake/mingw.cmake
    export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
}

# Wine needs a display even for a headless run. Notepad keeps its desktop open: a test that had to
# start that would wait for it to end.
run_with_wine() {
    # shellcheck disable=SC2016 # for the inner shell
    env -u WAYLAND_DISPLAY xvfb-run --auto-servernum --server-args='-screen 0 1024x768x24 -noreset' \
        bash -c 'wineboot --init || exit; wine notepad & "$@"; status=$?; wineserver --kill; exit $status' - "$@"
}
