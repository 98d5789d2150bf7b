# The man page and the shells' completions, which the command writes from its own tables.
function(astray_add_generated kind file folder)
  set(path ${PROJECT_BINARY_DIR}/generated/${file})
  add_custom_command(
    OUTPUT ${path}
    COMMAND astray_cli --generate ${kind} > ${path}
    DEPENDS astray_cli
    VERBATIM)
  install(FILES ${path} DESTINATION ${folder})
  set(generated_files ${generated_files} ${path} PARENT_SCOPE)
endfunction()

if(CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  astray_add_generated(man astray.1 ${CMAKE_INSTALL_MANDIR}/man1)
  astray_add_generated(bash astray ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  astray_add_generated(zsh _astray ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  astray_add_generated(fish astray.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()
add_custom_target(astray_manual ALL DEPENDS ${generated_files})
