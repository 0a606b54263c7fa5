// The same text is built with different options.
#ifndef GIVEN
#define GIVEN 0
#endif

kernel void echo_option(global uint *out) {
    *out = GIVEN;
}
