/* The instruction sets that kernels are compiled for. */
#pragma once

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512 } Isa;

/* The widest that this processor has, or a narrower one that ASTRAY_ISA names. */
Isa isa_detect(void);
