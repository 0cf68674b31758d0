# cmake --install, and CPack. Every path in what is installed is relative, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vkmini)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET vkconst)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(vkconst PROPERTIES INSTALL_RPATH
        $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib})
    install(TARGETS vkconst EXPORT vkmini-targets)
    set(programs $<TARGET_FILE:vkconst>)
endif()
install(TARGETS vkmini EXPORT vkmini-targets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vkmini)
install(DIRECTORY common/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vkmini
    FILES_MATCHING PATTERN *.hpp PATTERN sources.hpp EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(EXPORT vkmini-targets NAMESPACE vkmini:: DESTINATION ${cmake_folder})
write_basic_package_version_file(vkmini-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/vkmini-config.cmake cmake/VkminiShaders.cmake cmake/VkminiShaderTest.cmake
    cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/vkmini-config-version.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH pkgconfig_to_include
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/vkmini.pc.in vkmini.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vkmini.pc DESTINATION ${pkgconfig_folder})

if(WIN32)
    set(CPACK_GENERATOR ZIP)
    get_property(chapters GLOBAL PROPERTY VKMINI_CHAPTERS)
    list(REMOVE_ITEM chapters template)
    foreach(chapter IN LISTS chapters)
        install(PROGRAMS $<TARGET_FILE:${chapter}> TYPE BIN RENAME ${chapter}.exe)
        list(APPEND programs $<TARGET_FILE:${chapter}>)
    endforeach()
    configure_file(cmake/InstallDlls.cmake.in InstallDlls.cmake.in @ONLY)
    file(GENERATE OUTPUT InstallDlls-$<CONFIG>.cmake INPUT ${PROJECT_BINARY_DIR}/InstallDlls.cmake.in)
    install(SCRIPT ${PROJECT_BINARY_DIR}/InstallDlls-$<CONFIG>.cmake)
    include(InstallRequiredSystemLibraries)
elseif(APPLE)
    set(CPACK_GENERATOR TGZ)
else()
    set(CPACK_GENERATOR DEB TGZ)
endif()
set(CPACK_PACKAGE_CONTACT "The vkmini maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_PACKAGE_DESCRIPTION "The library of the vkmini tutorials, and the vkconst command.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# The shared libraries are found by looking; these are what the headers include.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan-dev, libfmt-dev, libglm-dev, libshaderc-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, vulkan-validationlayers")
include(CPack)
