/* The host's build of operands.cl, which describes these functions. */
#pragma once

#include <stdint.h>

uint32_t mix_bits(uint32_t x);
uint32_t random_word(uint32_t counter, uint32_t key, uint32_t n);
uint64_t random_bits(uint32_t width, uint32_t counter, uint32_t key, uint32_t n);
uint64_t integer_operand(uint32_t width, uint32_t counter, uint32_t key, uint32_t n);
uint64_t float_operand(uint32_t width, uint32_t fraction_bits, uint32_t counter, uint32_t key, uint32_t n);
