/* Seeds, the generator that expands them, and a hash. All give the same values on every host. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/util/problem.h"

typedef struct {
    uint64_t state;
} Random;

/* A seed from the operating system. */
uint64_t random_fresh_seed(void);
/* Reads a decimal or 0x seed of up to 64 bits. */
bool random_parse_seed(const char *text, uint64_t *seed, Problem *problem);

/* A bijection in which each input bit changes half of the output (SplitMix64's finaliser). */
uint64_t random_mix(uint64_t value);
uint64_t random_next(Random *random);
/* From `low` to `high`, both included. */
uint64_t random_between(Random *random, uint64_t low, uint64_t high);

/* Adds bytes to a running hash. It is not cryptographic. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);
uint64_t hash_number(uint64_t hash, uint64_t number);
