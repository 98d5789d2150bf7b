# The core as a static library with its internals visible, for the CLI and the tests.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
file(GLOB kernel_sources CONFIGURE_DEPENDS src/kernels/isa/*.c)
file(GLOB system_sources CONFIGURE_DEPENDS src/system/*.c src/system/${ASTRAY_SYSTEM}/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(kernels/isa|system)/")

# Only src/system/ sees more of the C library than C17 has.
set_source_files_properties(${core_sources} ${kernel_sources} PROPERTIES COMPILE_OPTIONS
                            "$<$<COMPILE_LANGUAGE:C>:-U_GNU_SOURCE$<SEMICOLON>-std=c17>")

add_library(astray_core STATIC ${core_sources} ${system_sources})
target_include_directories(astray_core PUBLIC include PRIVATE src)
target_compile_definitions(astray_core PRIVATE ASTRAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(astray_core PRIVATE astray_dependencies)

# Each kernel is written once and compiled once for each instruction set. The compiler may not choose
# where to fuse a multiply with an add, which would change the last bits from one set to another.
function(astray_add_kernels isa)
  add_library(astray_${isa} OBJECT ${kernel_sources})
  target_include_directories(astray_${isa} PRIVATE include src)
  target_compile_definitions(astray_${isa} PRIVATE ISA=${isa})
  target_compile_options(astray_${isa} PRIVATE ${ARGN})
  set(kernel_objects ${kernel_objects} $<TARGET_OBJECTS:astray_${isa}> PARENT_SCOPE)
endfunction()

astray_add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mlzcnt -mpclmul)
  astray_add_kernels(avx2 ${avx2})
  astray_add_kernels(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512cd
                     -mavx512vbmi -mavx512vbmi2 -mprefer-vector-width=512)
endif()
target_sources(astray_core PRIVATE ${kernel_objects})
