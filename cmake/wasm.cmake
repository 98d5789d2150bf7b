# A toolchain file: Debian's clang and WASI libraries, for the page that `make app` builds.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)

# Chromium and Firefox have had all of these since 2021.
set(features "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext")
# With one thread, errno is a plain global, as the C library was built to expect.
set(CMAKE_C_FLAGS_INIT "${features} -D_Thread_local=")
set(CMAKE_CXX_FLAGS_INIT "${features} -fno-exceptions")

set(ASTRAY_SYSTEM browser CACHE STRING "")
