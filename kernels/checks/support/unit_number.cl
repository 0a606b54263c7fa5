// Which compute unit runs this item, and a clock. OpenCL C has neither, so each vendor needs its own code.
#define UNKNOWN_UNIT 0xffffffffu

#if defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll) || defined(__NVPTX__)
#define ON_NVIDIA
#elif defined(__GFX9__) || defined(__gfx900__) || defined(__gfx906__) || defined(__gfx908__) ||              \
    defined(__gfx90a__) || defined(__gfx940__)
#define ON_AMD_GFX9
#elif defined(__GFX10__) || defined(__GFX11__) || defined(__gfx1030__) || defined(__gfx1100__)
#define ON_AMD_RDNA
#endif

#define AMD_REGISTER(number, first_bit, bits)                                                                \
    __builtin_amdgcn_s_getreg(number | first_bit << 6 | (bits - 1) << 11)

uint unit_number(void) {
#if defined(ON_NVIDIA)
    uint number;
    __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(number));
    return number;
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
    // The chiplet from XCC_ID; the shader engine, the array and the unit from HW_ID.
    return AMD_REGISTER(20, 0, 4) << 7 | AMD_REGISTER(4, 8, 7);
#elif defined(__gfx908__) || defined(__gfx90a__)
    return AMD_REGISTER(4, 8, 8);
#elif defined(ON_AMD_GFX9)
    return AMD_REGISTER(4, 8, 7);
#elif defined(ON_AMD_RDNA)
    // The shader engine, the array and the work-group processor, from HW_ID1.
    return AMD_REGISTER(23, 18, 3) << 5 | AMD_REGISTER(23, 16, 1) << 4 | AMD_REGISTER(23, 10, 4);
#else
    return UNKNOWN_UNIT;
#endif
}

// It wraps, and it stands still where there is no clock.
uint nanoseconds(void) {
#if defined(ON_NVIDIA)
    uint now;
    __asm__ volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(now));
    return now;
#elif defined(ON_AMD_GFX9)
    // This counter runs at 25 or 100 MHz. Times are only compared with each other, so the factor may be off.
    return (uint)__builtin_amdgcn_s_memrealtime() * 10;
#else
    return 0;
#endif
}
