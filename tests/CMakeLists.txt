find_package(GTest REQUIRED)

if(VKMINI_SANITIZE)
    target_sources(vkmini PRIVATE sanitizers/keep_loaded.cpp)
endif()

vkmini_program(planted planted.cpp)
vkmini_program(read_back read_back.cpp)
vkmini_program(cache_hits cache_hits.cpp)

add_library(faults MODULE faults.cpp)
target_compile_features(faults PRIVATE cxx_std_23)
target_link_libraries(faults PRIVATE Vulkan::Vulkan ${CMAKE_DL_LIBS})

# scripts/fuzz builds these itself. They are listed so that the linter knows their flags.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL fuzz/reader.cpp fuzz/cache_file.cpp)
target_link_libraries(fuzz_targets PRIVATE vkmini)
target_include_directories(fuzz_targets PRIVATE ../tools/vkconst)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
vkmini_program(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE GTest::gmock GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE VKMINI_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME unit COMMAND unit_tests)
set_tests_properties(unit PROPERTIES TIMEOUT 900 ENVIRONMENT "${VKMINI_TEST_ENVIRONMENT}")

vkmini_python_test(command-line test_command_line)
list(JOIN VKMINI_SHADERC_FLAGS " " shaderc_flags)
vkmini_python_test(docs test_docs)
vkmini_python_test(scripts test_scripts)
vkmini_python_test(faults test_faults)
vkmini_python_test(site test_site)
vkmini_python_test(amd-compiler test_amd_compiler)
set_tests_properties(site amd-compiler PROPERTIES SKIP_REGULAR_EXPRESSION "skipped=")

# These compile programs of their own, without the sanitizers.
if(NOT VKMINI_SANITIZE)
    vkmini_python_test(one-line-build test_one_line_build "VKMINI_SHADERC_FLAGS=${shaderc_flags}")
    vkmini_python_test(package test_package)
    vkmini_python_test(fetch-content test_fetch_content)
    set_tests_properties(one-line-build package fetch-content PROPERTIES LABELS compiles COST 100)
endif()

file(GLOB vkconst_tests CONFIGURE_DEPENDS vkconst/test_*.py)
foreach(test IN LISTS vkconst_tests)
    cmake_path(GET test STEM module)
    string(REPLACE test_ vkconst. name ${module})
    vkmini_python_test(${name} vkconst.${module})
endforeach()
