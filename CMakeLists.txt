cmake_minimum_required(VERSION 3.25)
project(vkmini VERSION 0.1.0 LANGUAGES CXX
    DESCRIPTION "Checked shader constants and pipelines for Vulkan")

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/OwnBuild.cmake)
endif()
include(cmake/Dependencies.cmake)
add_subdirectory(common)
add_subdirectory(tools/vkconst)
include(cmake/VkminiShaders.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

include(cmake/Package.cmake)

enable_testing()
include(cmake/Chapters.cmake)
vkmini_chapter(p21-specconst)
vkmini_chapter(p22-pushconst)
vkmini_chapter(p23-pipelinecache)
vkmini_chapter(p24-spirv NEEDS spirv_tools)
vkmini_chapter(p25-blendmodes)
vkmini_chapter(p26-capabilities)
vkmini_chapter(p27-backends NEEDS spirv_cross gles)
vkmini_chapter(p28-workgroups)
vkmini_chapter(p29-stutter)
vkmini_chapter(p30-machinecode)
vkmini_chapter(template) # scripts/new-chapter copies it, and adds a line above

add_subdirectory(bench)
add_subdirectory(tests)
