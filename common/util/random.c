#include "common/util/random.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "common/util/clock.h"

#define GOLDEN_GAMMA UINT64_C(0x9e3779b97f4a7c15)

uint64_t random_fresh_seed(void) {
    uint64_t seed;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) != sizeof seed)
        seed = hash_number((uint64_t)clock_wall_seconds(), (uint64_t)clock_monotonic_ns());
    return seed;
}

bool random_parse_seed(const char *text, uint64_t *seed, Problem *problem) {
    bool hex = strncasecmp(text, "0x", 2) == 0;
    const char *digits = hex ? text + 2 : text;
    errno = 0;
    *seed = strtoull(digits, NULL, hex ? 16 : 10);
    if (errno || !*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
        return problem_set(problem, "'%.60s' is not a seed; give a decimal or 0x number below 2^64", text);
    return true;
}

uint64_t random_mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

uint64_t random_next(Random *random) {
    return random_mix(random->state += GOLDEN_GAMMA);
}

uint64_t random_between(Random *random, uint64_t low, uint64_t high) {
    uint64_t span = high - low + 1, value = random_next(random);
    return span ? low + value % span : value;
}

uint64_t hash_number(uint64_t hash, uint64_t number) {
    return random_mix((hash + GOLDEN_GAMMA) ^ number);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    uint64_t word;
    hash = hash_number(hash, size);
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_number(hash, le64toh(word));
    }
    word = 0;
    if (size)
        memcpy(&word, next, size);
    return hash_number(hash, le64toh(word));
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text));
}
