# Each file in unit/ is one cmocka program.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(test_support PUBLIC astray_core astray_dependencies PkgConfig::CMOCKA PkgConfig::ZLIB)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Each cli/test_*.py runs the built command.
find_program(PYTHON python3)
add_library(faults MODULE cli/faults.c)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(source ${cli_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME cli_${name} COMMAND ${PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT
    "ASTRAY_BUILD=${PROJECT_BINARY_DIR};ASTRAY_SANITIZE=${ASTRAY_SANITIZE};ASTRAY_EMULATOR=${emulator}")
endforeach()
