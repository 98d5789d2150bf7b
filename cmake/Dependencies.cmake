# Every library that the core uses, behind one target.
find_package(Threads REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET libisal libzstd libzip expat jansson libutf8proc)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)

add_library(astray_dependencies INTERFACE)
target_include_directories(astray_dependencies SYSTEM INTERFACE ${FAST_FLOAT_INCLUDE})
target_link_libraries(astray_dependencies INTERFACE Threads::Threads PkgConfig::LIBS m)
