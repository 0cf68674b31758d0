include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Vulkan 1.3)
find_dependency(fmt)
find_dependency(glm)
if(WIN32) # the library is static there, so its own libraries are linked too
    include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/vkmini-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VkminiShaders.cmake")
