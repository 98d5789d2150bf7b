# The report's page, as a C array. A source archive carries the page ready made, in web/dist/, so
# that it builds offline; a checkout makes it with npm, inside the build folder.
set(report_page ${PROJECT_SOURCE_DIR}/web/dist/page.html)

if(NOT EXISTS ${report_page})
  find_program(NPM npm REQUIRED)
  find_program(NODE node REQUIRED)
  set(workshop ${PROJECT_BINARY_DIR}/report)
  set(report_page ${workshop}/page.html)
  set(manifests ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
  file(MAKE_DIRECTORY ${workshop})

  add_custom_command(
    OUTPUT ${workshop}/installed
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
            --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed
    DEPENDS ${manifests}
    WORKING_DIRECTORY ${workshop}
    COMMENT "Fetching uPlot and esbuild"
    VERBATIM)
  add_custom_command(
    OUTPUT ${report_page}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/web web
    COMMAND ${NODE} web/build.js ${report_page}
    DEPENDS ${workshop}/installed ${page_sources}
    WORKING_DIRECTORY ${workshop}
    COMMENT "Making the report's page"
    VERBATIM)
endif()

set(report_source ${PROJECT_BINARY_DIR}/report_page.c)
add_custom_command(
  OUTPUT ${report_source}
  COMMAND ${CMAKE_COMMAND} -DNAME=report_page -DINPUT=${report_page} -DOUTPUT=${report_source} -P
          ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  DEPENDS ${report_page} ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  VERBATIM)
target_sources(astray_core PRIVATE ${report_source})
