# The source archive has the report's page and the files that git tracks, and so none of the builds
# or data that may lie in a checkout.
execute_process(COMMAND git ls-files WORKING_DIRECTORY ${CPACK_ASTRAY_CHECKOUT}
                OUTPUT_VARIABLE files OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT files)
  message(FATAL_ERROR "The source archive can be made only from a git checkout")
endif()
string(REPLACE "\n" ";" files "${files}")
foreach(file ${files})
  get_filename_component(folder ${file} DIRECTORY)
  file(COPY ${CPACK_ASTRAY_CHECKOUT}/${file} DESTINATION ${CMAKE_INSTALL_PREFIX}/${folder})
endforeach()
file(COPY ${CPACK_ASTRAY_PAGE} DESTINATION ${CMAKE_INSTALL_PREFIX}/web/dist)
