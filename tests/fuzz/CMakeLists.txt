# Each fuzz_NAME.c is one libFuzzer program, which starts from the files in seeds/NAME.
# CONTRIBUTING.md says how to run one.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()
