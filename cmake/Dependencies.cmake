find_package(Threads REQUIRED)
find_package(Vulkan 1.3 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(PNG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_path(VKMINI_XXHASH_INCLUDE xxhash.h REQUIRED)

# shaderc has no CMake package of its own, except in vcpkg.
find_path(VKMINI_SHADERC_INCLUDE shaderc/shaderc.h HINTS ${Vulkan_INCLUDE_DIR} REQUIRED)
find_package(unofficial-shaderc CONFIG QUIET)
if(unofficial-shaderc_FOUND)
    set(VKMINI_SHADERC unofficial::shaderc::shaderc)
    return()
endif()
cmake_path(GET Vulkan_LIBRARY PARENT_PATH vulkan_folder)
find_library(VKMINI_SHARED_SHADERC NAMES shaderc_shared shaderc HINTS ${vulkan_folder} REQUIRED)
set(VKMINI_SHADERC ${VKMINI_SHARED_SHADERC})

# Debian 12's shared shaderc has unresolved symbols. Its static one links, given glslang
# and the libraries of SPIRV-Tools.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_INCLUDES ${VKMINI_SHADERC_INCLUDE})
set(CMAKE_REQUIRED_LIBRARIES ${VKMINI_SHARED_SHADERC})
check_cxx_source_compiles("
    #include <shaderc/shaderc.h>
    int main() { shaderc_compiler_release(shaderc_compiler_initialize()); }
" VKMINI_SHARED_SHADERC_LINKS)
cmake_pop_check_state()
if(NOT VKMINI_SHARED_SHADERC_LINKS)
    set(VKMINI_SHADERC)
    foreach(part shaderc_combined glslang MachineIndependent OSDependent HLSL OGLCompiler GenericCodeGen
            SPIRV SPIRV-Tools-opt SPIRV-Tools)
        find_library(VKMINI_STATIC_${part} ${part} REQUIRED)
        list(APPEND VKMINI_SHADERC ${VKMINI_STATIC_${part}})
    endforeach()
endif()
