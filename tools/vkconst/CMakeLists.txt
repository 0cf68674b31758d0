add_executable(vkconst main.cpp input.cpp reflect.cpp header.cpp declarations.cpp identifiers.cpp compare.cpp)
add_executable(vkmini::vkconst ALIAS vkconst)
target_link_libraries(vkconst PRIVATE vkmini nlohmann_json::nlohmann_json)
set_target_properties(vkconst PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
