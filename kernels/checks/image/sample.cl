#include "image/shapes.cl"

// The sampler is an argument, unless SAMPLER gives its flags.
#ifdef SAMPLER
constant sampler_t sampler = (SAMPLER);
#define SAMPLER_PARAMETER
#else
#define SAMPLER_PARAMETER , sampler_t sampler
#endif

kernel void sample_pixels(global T *out, read_only IMAGE image, global const float *s, global const float *t,
                          global const float *r, uint items SAMPLER_PARAMETER) {
    uint item = get_global_id(0);
    COLOUR colour = READ(image, sampler, POSITION(float, s[item], t[item], r[item]));
    STORE(colour);
}
