/* What a check defines, and the helpers that it can call. This is the one header that a check needs; see
 * docs/writing-a-check.md. */
#pragma once

#include <inttypes.h>
#include <sys/param.h>

#include "common/case/case.h"
#include "common/case/tally.h"
#include "common/model/device.h"
#include "common/model/profile.h"
#include "common/model/result.h"
#include "common/util/clock.h"
#include "common/util/random.h"

/* What makes a variant pass. Only check files use any but the first. */
typedef enum {
    EXPECT_VALUES,
    EXPECT_MISMATCH, /* some value is wrong */
    EXPECT_BUILD,    /* it builds; nothing is run */
    EXPECT_REFUSAL,  /* it does not build */
} Expectation;

/* What an open driver says of a device, beside its record. */
typedef struct {
    char device_name[256]; /* the record may have the board's instead */
    TextList abilities;    /* extensions and OpenCL C features */
} DriverFacts;

typedef struct Check Check;

/* A type, width or shape within a check. Variants with the same preamble share their kernels. */
typedef struct {
    char name[64];
    Text preamble;       /* stands before the check's source */
    uint32_t needs;      /* Feature bits, beside the check's own */
    const char *options; /* for the compiler */
    bool in_shard;       /* chosen by the seed: built apart, so that the other programs stay in the cache */
    Expectation expects;
    const char *skip_reason; /* optional */
    bool build_may_fail;     /* as a check's, for this variant alone */
    /* For the check's own use: */
    Type type;
    unsigned number;
    const void *data;
    void *owned; /* freed with the variant */
} Variant;

/* The rarer variants are divided into this many shards. `deep` runs them all, and `quick` the one that its
 * seed selects. Each shard has one of the vector widths. */
enum { SHARD_COUNT = 20, VECTOR_WIDTH_COUNT = 5 };
extern const unsigned vector_widths[VECTOR_WIDTH_COUNT];

/* What `plan` gets. Planning is cheap and touches no device, so that all builds can start at once. */
typedef struct {
    const Check *check;
    const Device *device;
    const DriverFacts *facts; /* NULL where no driver is loaded; only to decide on a skip */
    Profile profile;
    unsigned shard; /* from the seed; the same for every check */
    Variant **variants;
    size_t variant_count;
} Plan;

/* What `make` gets, once the variant's kernels are built. */
typedef struct CaseContext CaseContext;
struct CaseContext {
    const Device *device;
    Profile profile;
    const Variant *variant;
    Random random;        /* from the seed and the names of the check and the variant */
    uint64_t group_limit; /* the largest group that all of the variant's kernels allow */
    /* Only for a check that `calibrates`: runs and frees a calibration case, which sizes or selects the real
     * one, and stores how long its steps took. If it does not pass, this returns false and its result becomes
     * the variant's. */
    bool (*calibrate)(CaseContext *context, Case *calibration, int64_t *steps_ns);
    /* Call it on any bytes that the case takes from a calibration case's `kept` buffers. When a fault's case
     * is rebuilt without a device, this call restores them. */
    void (*record_input)(CaseContext *context, void *bytes, size_t size);
    void *harness;
};

struct Check {
    const char *name;        /* "family.name"; never changes once released */
    const char *description; /* what it tests, in plain words */
    const char *source;      /* a .cl file, by its path under kernels/checks/ */
    const char *text;        /* in its place, the whole text of its unit */
    uint32_t needs;          /* Feature bits; 64-bit integers are implied by their use */
    bool newest_language;    /* built as the device's newest OpenCL C, and not as 1.x */
    bool build_may_fail;     /* uses what the driver does not promise: a failed build is a skip */
    bool calibrates;         /* `make` calls context->calibrate */
    bool timed;              /* waits until nothing is being built */
    bool hunts;              /* searches for rare faults: it is in hunt too, and deep repeats it */
    Profile from;            /* quick: in quick and deep; deep: only there; soak: only there, over and over */
                             /* Optional: why the check does not apply to the device, or NULL. */
    const char *(*unsupported)(const Device *device);
    /* Optional: lists the variants. Without it there is one, with no name. */
    void (*plan)(Plan *plan);
    /* Fills in the case. It may run on any thread, beside other calls of itself. */
    void (*make)(Case *test, CaseContext *context);
};

Variant *plan_variant(Plan *plan, const char *name_format, ...) PRINTF_LIKE(2, 3);
/* Adds "#define " and the formatted text to the preamble. */
void variant_define(Variant *variant, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether this run takes the numbered one of many things: `deep` takes all, and `quick` its shard. */
bool plan_takes(const Plan *plan, size_t number);
/* The vector width of this run's shard. */
unsigned plan_width(const Plan *plan);

uint64_t context_random(CaseContext *context);
/* From `low` to `high`, both included. */
uint64_t context_between(CaseContext *context, uint64_t low, uint64_t high);
#define context_pick(context, pool) ((pool)[context_between(context, 0, COUNT_OF(pool) - 1)])
/* An input of random bits. */
Buffer *context_random_input(CaseContext *context, Case *test, const char *name, Type type, size_t count);

/* A 1-D local size: `wanted`, or the largest allowed. */
uint64_t context_group_size(const CaseContext *context, uint64_t wanted);
/* The same, for a large kernel whose items do not cooperate. In `quick` PoCL gets groups of one item, which
 * it compiles in two thirds of the time. */
uint64_t context_idle_group_size(const CaseContext *context, uint64_t wanted);
/* Shrinks a local size until it is allowed. */
void context_fit_group(const CaseContext *context, uint64_t local[3]);
/* Enough groups to reach every compute unit more than once. */
uint64_t context_group_count(const CaseContext *context);

/* A CaseContext.record_input for a case that is never rebuilt. */
void context_ignore_input(CaseContext *context, void *bytes, size_t size);
/* Returns an empty case with the same program, for context->calibrate. */
Case *calibration_new(const Case *test);
/* Calls `fill` to make one launch of 2^power items. The case is skipped instead if smaller launches show that
 * it would hold the device for too long. */
void context_if_affordable(CaseContext *context, Case *test, unsigned power,
                           void (*fill)(Case *test, const CaseContext *context, unsigned power));

/* How soon a launch must end for the sake of a display or of another process; 0 if there is neither. */
int64_t short_launch_ns(const Device *device);
#define FRAME_NS (16 * NS_PER_MS)

/* For Check.unsupported. */
const char *unless_c_1_2(const Device *device);
const char *unless_c_2(const Device *device);

uint64_t round_up(uint64_t value, uint64_t multiple);
