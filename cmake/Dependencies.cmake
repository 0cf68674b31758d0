find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan 1.3 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(PNG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SPIRV-Headers REQUIRED)
pkg_check_modules(spirv_tools REQUIRED IMPORTED_TARGET SPIRV-Tools)
pkg_check_modules(xxhash REQUIRED libxxhash)
pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET shaderc)

# Debian 12's shared shaderc has unresolved symbols. Its static one links, given glslang.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::shaderc)
check_cxx_source_compiles("
    #include <shaderc/shaderc.h>
    int main() { shaderc_compiler_release(shaderc_compiler_initialize()); }
" VKMINI_SHARED_SHADERC_LINKS)
cmake_pop_check_state()

if(VKMINI_SHARED_SHADERC_LINKS)
    set(VKMINI_SHADERC PkgConfig::shaderc)
    set(VKMINI_SHADERC_FLAGS ${shaderc_LDFLAGS})
else()
    pkg_check_modules(static_shaderc REQUIRED shaderc_combined glslang spirv)
    set(VKMINI_SHADERC ${static_shaderc_LDFLAGS})
    set(VKMINI_SHADERC_FLAGS ${static_shaderc_LDFLAGS})
endif()
