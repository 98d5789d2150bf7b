cmake_minimum_required(VERSION 3.20)
project(astray VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finds the readings and rows of a sensor table that do not belong")

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA QUIET cmocka)
option(ASTRAY_TESTS "Build the tests (on if cmocka is installed)" ${CMOCKA_FOUND})
option(ASTRAY_WERROR "Treat warnings as errors" OFF)
option(ASTRAY_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(ASTRAY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -ffp-contract=off -fno-math-errno
                    $<$<BOOL:${ASTRAY_WERROR}>:-Werror>)
if(ASTRAY_SANITIZE)
  add_compile_options(-fsanitize=${ASTRAY_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${ASTRAY_SANITIZE})
endif()
if(ASTRAY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Core.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(astray_cli ${cli_sources})
set_target_properties(astray_cli PROPERTIES OUTPUT_NAME astray)
target_link_libraries(astray_cli PRIVATE astray_core)

include(cmake/Install.cmake)

if(ASTRAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ASTRAY_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
