include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Vulkan 1.3)
find_dependency(fmt)
find_dependency(glm)

include("${CMAKE_CURRENT_LIST_DIR}/vkmini-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VkminiShaders.cmake")
