# The library as WebAssembly, and the one page that holds it. `make app` builds this with
# cmake/wasm.cmake, against the libraries of scripts/app-libraries.
add_executable(astray_wasm front.c ../cli/demo.c ../cli/machine.c ../cli/press.c)
set_target_properties(astray_wasm PROPERTIES OUTPUT_NAME astray SUFFIX .wasm)
target_include_directories(astray_wasm PRIVATE ../cli)
target_link_libraries(astray_wasm PRIVATE astray_core)
# The stack comes first in memory, so that an overflow stops the program instead of spoiling data.
target_link_options(astray_wasm PRIVATE -mexec-model=reactor
                    LINKER:--stack-first,-z,stack-size=8388608,--strip-debug)

set(app_page ${PROJECT_BINARY_DIR}/astray.html)
add_custom_command(
  OUTPUT ${app_page}
  COMMAND ${NODE} web/build.js ${app_page} $<TARGET_FILE:astray_wasm> ${CMAKE_PREFIX_PATH}/licences.txt
  DEPENDS astray_wasm ${report_page}
  WORKING_DIRECTORY ${workshop}
  COMMENT "Making astray.html"
  VERBATIM)
add_custom_target(astray_app ALL DEPENDS ${app_page})
