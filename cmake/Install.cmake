# The shared library, which shows only the public API, and all that is installed.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(astray_shared SHARED $<TARGET_OBJECTS:astray_core> ${kernel_objects})
target_link_libraries(astray_shared PRIVATE astray_dependencies)
target_include_directories(astray_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(astray_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
# Before 1.0, each minor version may change the interface.
set_target_properties(astray_shared PROPERTIES OUTPUT_NAME astray EXPORT_NAME astray
                      LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

install(TARGETS astray_cli)
install(TARGETS astray_shared EXPORT astray INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/astray TYPE INCLUDE)
install(FILES packaging/copyright CHANGELOG.md TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/astray)
install(EXPORT astray NAMESPACE astray:: FILE astrayConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(astrayConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/astrayConfigVersion.cmake DESTINATION ${package_folder})

# Paths are relative to the file itself, so that it holds under any --prefix.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/astray.pc.in astray.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/astray.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
