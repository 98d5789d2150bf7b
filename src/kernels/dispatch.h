/* A family of kernels is a table of functions, defined by one file in isa/. That file is compiled
 * once for each instruction set, and a caller picks its table with KERNELS_FOR. */
#pragma once

#include "base/isa.h"

#define KERNELS_JOIN(family, isa) family##_##isa
#define KERNELS_NAME(family, isa) KERNELS_JOIN(family, isa)
/* In isa/: the name of the table that this compilation defines. */
#define KERNELS_HERE(family) KERNELS_NAME(family, ISA)

#define KERNELS_DECLARE(Type, family)                                                              \
    extern const Type family##_portable, family##_avx2, family##_avx512

#ifdef __x86_64__
#define KERNELS_FOR(family, isa)                                                                   \
    ((isa) == ISA_AVX512 ? &family##_avx512                                                        \
     : (isa) == ISA_AVX2 ? &family##_avx2                                                          \
                         : &family##_portable)
#else
#define KERNELS_FOR(family, isa) ((void)(isa), &family##_portable)
#endif
