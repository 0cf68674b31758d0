find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(spirv_cross IMPORTED_TARGET spirv-cross-c-shared)
pkg_check_modules(gles IMPORTED_TARGET egl glesv2)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(vkmini_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(vkmini_precompiled PRIVATE vkmini)
target_precompile_headers(vkmini_precompiled PRIVATE ${PROJECT_SOURCE_DIR}/common/vkmini.hpp)

# A program on vkmini that reuses the one precompiled header.
function(vkmini_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE vkmini)
    target_precompile_headers(${name} REUSE_FROM vkmini_precompiled)
endfunction()

# Drivers and layers keep caches too, so every test gets a cache folder inside the build.
set(VKMINI_TEST_ENVIRONMENT
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache
    VKMINI_BUILD=${PROJECT_BINARY_DIR}
    VKMINI_CXX=${CMAKE_CXX_COMPILER}
    VKMINI_VULKAN_INCLUDE=${Vulkan_INCLUDE_DIR}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts:${PROJECT_SOURCE_DIR}/tests
    PYTHONDONTWRITEBYTECODE=1)
if(VKMINI_SANITIZE)
    # A status of its own, so that no test takes a finding for the failure that it expects.
    set(suppressions exitcode=99:print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/sanitizers)
    # g++ 12's runtime sometimes misreads where a driver's thread-local block lies, and the leak check
    # then crashes (google/sanitizers 1322). It finds those blocks without that hook too.
    list(APPEND VKMINI_TEST_ENVIRONMENT
        ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0:intercept_tls_get_addr=0
        UBSAN_OPTIONS=exitcode=99
        LSAN_OPTIONS=${suppressions}/leaks.txt TSAN_OPTIONS=${suppressions}/races.txt)
endif()

# Runs a unittest module or class from tests/. Further arguments are environment variables.
function(vkmini_python_test name case)
    add_test(NAME ${name} COMMAND Python3::Interpreter -m unittest -v ${case})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
        ENVIRONMENT "${VKMINI_TEST_ENVIRONMENT};VKMINI_TEST=${name};${ARGN}")
endfunction()

# Builds <name>/main.cpp as build/<name>/app, and adds the tests that every chapter has.
# NEEDS names packages from above. Without one of them the chapter is left out.
function(vkmini_chapter name)
    cmake_parse_arguments(chapter "" "" "NEEDS" ${ARGN})
    foreach(package IN LISTS chapter_NEEDS)
        if(NOT ${package}_FOUND)
            message(NOTICE "${name} is left out: ${package} was not found")
            add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "left out: no ${package}")
            set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "left out")
            return()
        endif()
    endforeach()
    list(TRANSFORM chapter_NEEDS PREPEND PkgConfig::)
    vkmini_program(${name} ${name}/main.cpp)
    target_link_libraries(${name} PRIVATE ${chapter_NEEDS})
    set_target_properties(${name} PROPERTIES OUTPUT_NAME app
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${name})

    vkmini_python_test(${name}.picture chapters.test_picture VKMINI_CHAPTER=${name})
    vkmini_python_test(${name}.wrong-pictures chapters.test_wrong_pictures VKMINI_CHAPTER=${name})
    vkmini_python_test(${name}.window chapters.test_window VKMINI_CHAPTER=${name})
    string(REGEX MATCH "^[^-]+" number ${name})
    if(EXISTS ${PROJECT_SOURCE_DIR}/tests/chapters/test_${number}.py)
        vkmini_python_test(${name}.subject chapters.test_${number} VKMINI_CHAPTER=${name})
    endif()
endfunction()
