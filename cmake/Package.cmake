# The Debian package and the source archive.
set(CPACK_PACKAGE_CONTACT "The astray authors <maintainers@astray.invalid>")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/steps.cmake)
set(CPACK_ASTRAY_PAGE ${report_page})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "astray screens each column of a machine's log for values that stand apart, and
each row for readings that do not fit together. It names the suspect sensor,
and finds the conditions under which each fault happens.

This package has the command, and the C library with its headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME astray-${PROJECT_VERSION})
set(CPACK_ASTRAY_CHECKOUT ${PROJECT_SOURCE_DIR})
include(CPack)
