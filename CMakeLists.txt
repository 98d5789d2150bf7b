cmake_minimum_required(VERSION 3.20)
project(astray VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finds the readings and rows of a sensor table that do not belong")

option(ASTRAY_TESTS "Build the tests" ON)
option(ASTRAY_WERROR "Treat warnings as errors" OFF)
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

include(cmake/Dependencies.cmake)
include(cmake/Core.cmake)

if(ASTRAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
