# Each fuzz_NAME.c is one libFuzzer program, which starts from the files in seeds/NAME:
#
#   CC=clang CXX=clang++ cmake -B build/fuzz -DASTRAY_FUZZ=ON -DASTRAY_SANITIZE=address,undefined
#   cmake --build build/fuzz --target fuzz_time
#   build/fuzz/tests/fuzz/fuzz_time -max_total_time=600 "$(mktemp -d)" tests/fuzz/seeds/time
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()
