# The body of a vkmini_shader_test.
cmake_minimum_required(VERSION 3.25)

cmake_path(GET expected EXTENSION LAST_ONLY ending)
set(actual "${folder}/actual${ending}")
set(difference "${folder}/difference.png")
file(MAKE_DIRECTORY "${folder}")
file(REMOVE "${actual}" "${difference}")
execute_process(COMMAND "${vkconst}" render ${render} --headless "${actual}" COMMAND_ERROR_IS_FATAL ANY)

set(how_to_accept "To accept ${actual}, run this test again with VKMINI_ACCEPT=1 in the environment.")
if("$ENV{VKMINI_ACCEPT}")
    cmake_path(GET expected PARENT_PATH parent)
    file(MAKE_DIRECTORY "${parent}")
    file(COPY_FILE "${actual}" "${expected}" ONLY_IF_DIFFERENT)
    message(STATUS "accepted ${expected}")
elseif(NOT EXISTS "${expected}")
    message(FATAL_ERROR "There is no ${expected} yet. ${how_to_accept}")
endif()

execute_process(COMMAND "${vkconst}" compare "${expected}" "${actual}"
    --tolerance "${tolerance}" --diff "${difference}" RESULT_VARIABLE status)
if(NOT status EQUAL 0)
    message(FATAL_ERROR "The picture does not match; look in ${folder}. ${how_to_accept}")
endif()
