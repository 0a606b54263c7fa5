#include "kernels/collective/team_inputs.h"

/* After the turns with one dissenter come a unanimous team and a divided one. */
enum { EXTRA_VOTES = 2 };

/* A team of one sign shows up a zero that was counted in, as from an idle lane. */
typedef enum { MIXED, POSITIVE, NEGATIVE, SIGNS_COUNT } Signs;

size_t team_turns(const Repertoire *repertoire, size_t team_size) {
    return repertoire->is_vote ? 2 * (team_size + EXTRA_VOTES) : MAX(team_size, SIGNS_COUNT);
}

static void draw_votes(const Team *team, size_t turn, Random *random, uint64_t *values) {
    size_t dissenter = turn / 2 % (team->size + EXTRA_VOTES);
    for (size_t me = 0; me < team->size; me++) {
        bool in_favour = dissenter > team->size ? random_next(random) % 2 : turn % 2 != (me == dissenter);
        /* Any bit means true, and two members need have none in common. */
        values[me] = (uint64_t)in_favour << random_between(random, 0, 31);
    }
}

/* Up to this magnitude, sums neither overflow nor round. */
static uint64_t exact_limit(Type type) {
    if (!type_is_float(type))
        return type_highest(type);
    return UINT64_C(1) << (type == TYPE_HALF ? 11 : type == TYPE_FLOAT ? 24 : 53);
}

static uint64_t bits_of(Type type, int64_t number) {
    return type_is_float(type) ? type_from_double(type, (double)number) : (uint64_t)number & type_mask(type);
}

/* The order of a sum is the driver's choice, so the magnitudes together stay within the limit. */
static void draw_signed(const Team *team, Signs signs, size_t highest, size_t lowest, Random *random,
                        uint64_t *values) {
    uint64_t limit = exact_limit(team->type), usual = MAX(limit / 2 / MAX(team->size, 4), 2);
    for (size_t me = 0; me < team->size; me++) {
        bool negative =
            signs == MIXED ? me == lowest || (me != highest && random_next(random) % 2) : signs == NEGATIVE;
        uint64_t magnitude = random_between(random, 2, usual);
        if (me == (negative ? lowest : highest))
            magnitude = random_between(random, usual + 1, limit / 4);
        else if (me == lowest || me == highest)
            magnitude = 1;
        values[me] = bits_of(team->type, negative ? -(int64_t)magnitude : (int64_t)magnitude);
    }
}

/* Sums may wrap, and half of the values would be negative to a signed comparison. */
static void draw_unsigned(const Team *team, size_t highest, size_t lowest, Random *random, uint64_t *values) {
    uint64_t top = type_highest(team->type), margin = top / 16;
    for (size_t me = 0; me < team->size; me++)
        values[me] = random_between(random, margin, top - margin);
    values[lowest] = random_between(random, 1, margin - 1);
    values[highest] = top - random_between(random, 1, margin - 1);
}

size_t team_draw(const Repertoire *repertoire, const Team *team, size_t turn, Random *random,
                 uint64_t *values) {
    size_t member = turn % team->size, opposite = (member + team->size / 2) % team->size;
    if (repertoire->is_vote)
        draw_votes(team, turn, random, values);
    else if (type_is_float(team->type) || type_is_signed(team->type))
        draw_signed(team, turn % SIGNS_COUNT, member, opposite, random, values);
    else
        draw_unsigned(team, member, opposite, random, values);
    return member;
}
