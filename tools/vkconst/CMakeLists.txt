set(without_device main.cpp input.cpp reflect.cpp header.cpp declarations.cpp identifiers.cpp
    compare.cpp values.cpp editor.cpp loop_guard.cpp rewrite.cpp subject.cpp)
set(with_device preview.cpp render.cpp sweep.cpp cache.cpp)
set_source_files_properties(${without_device} PROPERTIES UNITY_GROUP without_device)
set_source_files_properties(${with_device} PROPERTIES UNITY_GROUP with_device)

add_executable(vkconst ${without_device} ${with_device})
add_executable(vkmini::vkconst ALIAS vkconst)
target_link_libraries(vkconst
    PRIVATE vkmini nlohmann_json::nlohmann_json SPIRV-Headers::SPIRV-Headers PkgConfig::spirv_tools)
set_target_properties(vkconst PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
