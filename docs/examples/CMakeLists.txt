cmake_minimum_required(VERSION 3.25)
project(rings CXX)
enable_testing()

find_package(vkmini 0.1 REQUIRED)

add_executable(rings main.cpp)
target_link_libraries(rings PRIVATE vkmini::vkmini)
vkmini_shader_header(rings rings.hpp SHADERS rings.frag)

vkmini_shader_test(square-rings SHADER rings.frag EXPECTED expected/square.png
    SPEC RINGS=3 SQUARE=true PUSH tint=0.1,0.3,0.6)
