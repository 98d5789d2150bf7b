# zlib, libzstd and ISA-L in portable C, for scripts/app-libraries.
cmake_minimum_required(VERSION 3.20)
project(unpackers C)

# libzip links to zlib's packing too.
file(GLOB zlib_sources ${ZLIB}/*.c)
list(FILTER zlib_sources EXCLUDE REGEX "/gz[a-z]*\\.c$")
add_library(z ${zlib_sources})
install(FILES ${ZLIB}/zlib.h ${ZLIB}/zconf.h TYPE INCLUDE)

file(GLOB zstd_sources ${ZSTD}/lib/common/*.c ${ZSTD}/lib/decompress/*.c)
add_library(zstd ${zstd_sources})
install(FILES ${ZSTD}/lib/zstd.h ${ZSTD}/lib/zstd_errors.h TYPE INCLUDE)

set(isal_sources igzip/igzip_inflate.c igzip/igzip_base_aliases.c igzip/hufftables_c.c igzip/igzip.c
                 igzip/adler32_base.c crc/crc_base.c crc/crc_base_aliases.c)
list(TRANSFORM isal_sources PREPEND ${ISAL}/)
add_library(isal ${isal_sources})
target_include_directories(isal PRIVATE ${ISAL}/include)
install(DIRECTORY ${ISAL}/include/ DESTINATION include/isa-l)

install(TARGETS z zstd isal)
