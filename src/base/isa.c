#include "base/isa.h"

#include <stdlib.h>
#include <string.h>

static const char *isa_name(Isa isa) {
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[isa];
}

static Isa widest_supported(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("pclmul"))
        return ISA_PORTABLE;
    /* Every processor with VBMI2 also has the other AVX-512 subsets that the kernels use. */
    return __builtin_cpu_supports("avx512vbmi2") ? ISA_AVX512 : ISA_AVX2;
#else
    return ISA_PORTABLE;
#endif
}

Isa isa_detect(void) {
    Isa widest = widest_supported();
    const char *forced = getenv("ASTRAY_ISA");
    for (Isa isa = ISA_PORTABLE; forced && isa < widest; isa++)
        if (strcmp(forced, isa_name(isa)) == 0)
            return isa;
    return widest;
}
