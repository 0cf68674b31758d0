set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sources.hpp)
file(STRINGS sources.hpp sources REGEX "^#include")
list(TRANSFORM sources REPLACE "#include \"(.*)\"" "\\1")

if(MINGW AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13 AND NOT VKMINI_DLL_FOLDERS)
    message(FATAL_ERROR "This GCC misreads file names outside ASCII; use GCC 13, or cmake/mingw.cmake")
endif()
if(WIN32) # a DLL would need its exports marked, and a copy beside each chapter
    add_library(vkmini STATIC ${sources})
    target_compile_definitions(vkmini PUBLIC NOMINMAX PRIVATE WIN32_LEAN_AND_MEAN)
else()
    add_library(vkmini SHARED ${sources})
endif()
add_library(vkmini::vkmini ALIAS vkmini)
target_compile_features(vkmini PUBLIC cxx_std_23)
# Our headers need the standard preprocessor, and fmt needs UTF-8.
target_compile_options(vkmini PUBLIC "$<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor;/utf-8;/bigobj>")
target_compile_definitions(vkmini PUBLIC VKMINI_COMPILED PRIVATE VKMINI_PNG)
target_include_directories(vkmini PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(vkmini SYSTEM
    PUBLIC "$<BUILD_INTERFACE:${VKMINI_SHADERC_INCLUDE}>" PRIVATE ${VKMINI_XXHASH_INCLUDE})
target_link_libraries(vkmini
    PUBLIC Vulkan::Vulkan fmt::fmt glm::glm Threads::Threads
    PRIVATE glfw PNG::PNG CLI11::CLI11 nlohmann_json::nlohmann_json
        SPIRV-Headers::SPIRV-Headers ${VKMINI_SHADERC})
if(LINUX) # hidden, a static shaderc cannot clash with the SPIR-V tools inside a driver or layer
    target_link_options(vkmini PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
endif()

# One translation unit for each folder: vulkan.hpp is then parsed three times, not fifteen.
set_target_properties(vkmini PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
list(REMOVE_ITEM sources app/flags.cpp app/report.cpp base/platform.cpp) # headers of their own
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
