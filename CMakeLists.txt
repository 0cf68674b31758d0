cmake_minimum_required(VERSION 3.25)
project(vkmini VERSION 0.1.0 LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/OwnBuild.cmake)
endif()
include(cmake/Dependencies.cmake)
add_subdirectory(common)
add_subdirectory(tools/vkconst)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

enable_testing()
include(cmake/Chapters.cmake)
vkmini_chapter(p21-specconst)
vkmini_chapter(p22-pushconst)
vkmini_chapter(p23-pipelinecache)
vkmini_chapter(p24-spirv LINK PkgConfig::spirv_tools)

add_subdirectory(tests)
