# Every library that the core uses, behind one target.
add_library(astray_dependencies INTERFACE)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)
target_include_directories(astray_dependencies SYSTEM INTERFACE ${FAST_FLOAT_INCLUDE})

if(ASTRAY_SYSTEM STREQUAL browser)
  # scripts/app-libraries puts their headers beside that one.
  target_compile_definitions(astray_dependencies INTERFACE XML_LARGE_SIZE)
  target_link_directories(astray_dependencies INTERFACE ${CMAKE_PREFIX_PATH}/lib)
  target_link_libraries(astray_dependencies INTERFACE isal zstd zip z expat jansson utf8proc)
else()
  find_package(Threads REQUIRED)
  pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET libisal libzstd libzip expat jansson libutf8proc)
  target_link_libraries(astray_dependencies INTERFACE Threads::Threads PkgConfig::LIBS m)
endif()
