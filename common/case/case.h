/* A case is data: a program, buffers, steps and comparisons. Checks make cases; the harness runs them.
 * A case owns all that these functions return. Strings given to it must outlive it. */
#pragma once

#include "common/case/data.h"
#include "common/case/image.h"
#include "common/case/streams.h"
#include "common/util/text.h"

/* How a device buffer or an image gets its memory and its initial contents. The two that take a host pointer
 * need DATA_BYTES and no guard zones. */
typedef enum {
    ORIGIN_WRITTEN,
    ORIGIN_COPIED,    /* CL_MEM_COPY_HOST_PTR */
    ORIGIN_HOST_PTR,  /* CL_MEM_USE_HOST_PTR */
    ORIGIN_ALLOCATED, /* CL_MEM_ALLOC_HOST_PTR, and then written */
} Origin;

/* Each kind has a row in validity.c, in kernels/harness/buffers.c and in report/c_memory.c. */
typedef enum {
    BUFFER_PLAIN,
    BUFFER_PART,  /* a sub-buffer: its bytes are its parent's, so compare that */
    BUFFER_IMAGE, /* its elements are the pixels' channels, row after row with no padding */
    BUFFER_COARSE_SVM,
    BUFFER_FINE_SVM,
    BUFFER_ATOMIC_SVM, /* fine-grained, with CL_MEM_SVM_ATOMICS */
    BUFFER_SYSTEM_SVM, /* from malloc */
    BUFFER_KIND_COUNT,
} BufferKind;

typedef struct Buffer Buffer;
struct Buffer {
    const char *name;
    size_t number; /* its place in the case */
    Type type;
    size_t count;
    Data initial;
    Origin origin;
    bool guarded; /* has a poisoned zone on each side, which no step may change */
    bool on_host; /* host memory: one end of a transfer, or results of a calibration case */
    bool pinned;  /* host memory from the driver, which it can reach at full speed */
    void *kept;   /* in a calibration case: receives the final contents */
    BufferKind kind;
    const Buffer *parent; /* of a part; a plain buffer that comes earlier in the case */
    size_t parent_offset; /* in bytes */
    Image image;
    /* Optional, for SVM of ulongs: an earlier SVM buffer, which kernels only read through this one. The
     * initial elements are offsets in it, and the harness turns them into addresses. */
    const Buffer *points_into;
};

typedef struct {
    unsigned dimensions;
    uint64_t global[3], offset[3];
    uint64_t local[3]; /* local[0] == 0: the driver chooses */
} Range;

typedef enum { ARGUMENT_BUFFER, ARGUMENT_VALUE, ARGUMENT_LOCAL, ARGUMENT_SAMPLER } ArgumentKind;

typedef struct {
    ArgumentKind kind;
    const Buffer *buffer;
    const void *bytes; /* of a value */
    size_t size;       /* of a value, or of local memory */
    Sampler sampler;
} Argument;

/* Bytes that move between two buffers, of which at most one is on the host. An image's end is a box of whole
 * pixels, with the image's own pitch and height. */
typedef struct {
    const Buffer *from, *to;
    size_t from_offset, to_offset, size;
    bool mapped;   /* the host maps the device's buffer and copies by itself */
    bool discards; /* the mapping for writing is a CL_MAP_WRITE_INVALIDATE_REGION */
    bool adds;     /* the host adds uints to atomic SVM, while earlier launches may still run */
    size_t rows, from_pitch, to_pitch;     /* with rows: a rectangle, `size` bytes wide */
    size_t slices, from_height, to_height; /* with slices: this many rectangles, a height of rows apart */
} Transfer;

/* A speed metric: the median over the steps that point to it. */
typedef struct {
    const char *name, *unit;
    double work;     /* of one step, to be divided by its nanoseconds; with 0 the figure is microseconds */
    bool host_clock; /* from the call to its completion, and not by the device's timer */
} Rate;

typedef enum {
    STEP_LAUNCH,
    STEP_TRANSFER,
    STEP_FILL,
    STEP_MARKER,
    STEP_BARRIER,
    STEP_USER_EVENT, /* creates one; it must be completed before any step is awaited */
    /* The rest have no event of their own, and act on the steps in their `waits`. */
    STEP_SIGNAL,   /* completes a user event */
    STEP_WAIT,     /* the host waits for them */
    STEP_STATUS,   /* stores the event's status, as an int, in host memory at `transfer.to` */
    STEP_CALLBACK, /* sets one on the first, and stores a CallbackRecord likewise; it completes the second */
    STEP_KIND_COUNT,
} StepKind;

typedef enum { QUEUE_MAIN, QUEUE_SECOND, QUEUE_OUT_OF_ORDER, QUEUE_KIND_COUNT } QueueKind;

/* With OpenCL's values. */
typedef enum { STATUS_COMPLETE, STATUS_RUNNING, STATUS_SUBMITTED, STATUS_QUEUED } EventStatus;

typedef struct {
    int32_t calls, status;
    int32_t step; /* the last one that the host had begun when the call came */
} CallbackRecord;

enum { MAX_WAITS = 4 };

typedef struct {
    StepKind kind;
    const char *kernel;
    Range range;
    Argument *arguments;
    size_t argument_count;
    Transfer
        transfer; /* a fill repeats `pattern` over the destination; an image takes a colour of 16 bytes */
    const void *pattern;
    size_t pattern_size;
    const Rate *rate;
    int64_t idle_ns; /* the device is left idle for this long before the step */
    bool unawaited;  /* the next step is enqueued at once; never the last step */
    QueueKind queue;
    size_t waits[MAX_WAITS], wait_count; /* earlier steps, by their places in the case */
    EventStatus called_at;               /* of a callback */
    bool releases;                       /* the callback drops the only reference to its event */
} Step;

typedef enum {
    COMPARE_EXACT,    /* each element has the bits of `expected` */
    COMPARE_INTERVAL, /* each element lies from `expected` to `upper`; a NaN in `expected` asks for a NaN */
    COMPARE_TALLY,    /* the buffer counts comparisons that the device made: see common/case/tally.h */
    COMPARE_PRINTED,  /* the kernels printed `lines`, in any order */
    COMPARE_STREAMS,  /* groups that ran the same stream wrote the same record: see common/case/streams.h */
} ComparisonKind;

enum { MAX_OPERANDS = 3 };

typedef struct {
    ComparisonKind kind;
    const Buffer *buffer;
    Data expected, upper;
    Data other_lower, other_upper; /* a second interval that will do as well */
    uint64_t tally_count, tally_planted_bits;
    uint64_t ignored_bits; /* of each element: those that a packed pixel leaves undefined */
    /* Where the specification allows several forms of a line, newlines part them. A form that ends in '*' may
     * go on with anything. */
    TextList lines;
    const Streams *streams; /* with DATA_BYTES in `expected`, there is one stream, and that is its record */
    size_t first, count;    /* with a count, an exact or interval comparison looks only at these elements */
    bool partial; /* work was left out: an element may keep its initial value, and a tally fall short */

    /* The next members only affect messages. The buffer is divided into equal parts, one for each field, and
     * each part has one element for each item. An item's operands are its elements in the
     * `operands` buffers. */
    const char *const *fields;
    size_t field_count;
    const Buffer *operands[MAX_OPERANDS];
    const char *hint;     /* what it means when this is the first comparison to fail */
    uint64_t memory_size; /* of a tally whose places are addresses: how many bytes they span */

    /* Optional, for shrinking: a promise that each `block` consecutive items are independent. Their results
     * depend only on their own inputs, and those inputs would be valid in any other block. */
    size_t block;
    /* Optional, for shrinking: a macro with one entry on each line, of which field N needs only entry
     * `first_entry` + N. */
    const char *list_macro;
    size_t first_entry;
} Comparison;

typedef struct {
    const Comparison *comparison;
    size_t index, field, item;
    uint64_t expected, actual;
} Mismatch;

/* A known kind of wrong answer, such as a lost carry. The first model that explains every mismatch gives the
 * fault its signature. */
typedef struct FaultModel FaultModel;
struct FaultModel {
    const char *name, *meaning;
    bool (*explains)(const FaultModel *model, const Mismatch *mismatch);
    const void *context;
    uint32_t tally_bit; /* the bit that rules it out in a tally; 0 if it explains no tally */
    /* Optional: the model applies only if the case has exactly this many mismatches. */
    uint64_t (*expected_count)(const FaultModel *model);
    /* In place of `explains`, for a case that compares only printed lines. */
    bool (*explains_line)(const char *actual, const char *expected);
};

typedef struct {
    const char *name, *unit;
    double value;
} Metric;

typedef struct {
    const char *source, *options;
    /* Optional: a larger program in which it failed. There its kernels' names end with the suffix. */
    const char *shared_source, *shared_suffix;
    Buffer **buffers;
    Step **steps;
    Comparison **comparisons;
    FaultModel *models;
    Metric *metrics;
    size_t buffer_count, step_count, comparison_count, model_count, metric_count;
    const char *skip_reason; /* set: nothing is run */
    bool may_be_refused;     /* a driver may turn down its range, which is then a skip */
    bool only_runs;          /* a user's test without outputs, which passes if it runs to its end */
    bool seeded;             /* its inputs change with the seed */
    bool only_timed;  /* a calibration case whose steps are timed by the device, where it has a timer */
    double placement; /* from 0 to 1: how far into the free memory its buffers should lie */
    void **blocks;
    size_t block_count;
} Case;

/* A source with this mark is built twice: see kernels/harness/hopper_target.h. */
#define HOPPER_MARK "//sm_90a "

Case *case_new(const char *source, const char *options);
void case_free(Case *test);
/* Returns zeroed memory that the case owns. */
void *case_alloc(Case *test, size_t count, size_t size);
void *case_copy(Case *test, const void *bytes, size_t size);
const char *case_text(Case *test, const char *format, ...) PRINTF_LIKE(2, 3);
void case_skip(Case *test, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether it has a comparison of that kind. */
bool case_compares(const Case *test, ComparisonKind kind);

/* Adds a metric to the result, whatever its outcome. */
void case_metric(Case *test, const char *name, double value, const char *unit);

/* Zeroed; fill it with buffer_set. */
Buffer *case_input(Case *test, const char *name, Type type, size_t count);
/* Poisoned and guarded. */
Buffer *case_output(Case *test, const char *name, Type type, size_t count);
/* Guarded, with `bits` in every element: for counters and other values that kernels update. */
Buffer *case_filled(Case *test, const char *name, Type type, size_t count, uint64_t bits);
/* Left as allocated, for kernels to fill and verify. */
Buffer *case_scratch(Case *test, const char *name, Type type, size_t count);
/* Zeroed if kernels can read it, and otherwise poisoned. A device that lacks its format or size skips the
 * case. */
Buffer *case_image(Case *test, const char *name, Image image);
/* A sub-buffer of `count` elements. `offset` is in bytes, and a multiple of the device's buffer_alignment. */
Buffer *case_part(Case *test, const char *name, const Buffer *parent, size_t offset, size_t count);
size_t buffer_size(const Buffer *buffer);
/* The buffer that holds its bytes: its parent, or itself. */
const Buffer *buffer_owner(const Buffer *buffer);
void buffer_set(Buffer *buffer, size_t index, uint64_t bits);
uint64_t buffer_get(const Buffer *buffer, size_t index);

Step *case_launch_with(Case *test, const char *kernel, Range range, const Argument *arguments, size_t count);
#define case_launch(test, kernel, range, ...)                                                                \
    case_launch_with(test, kernel, range, (const Argument[]){__VA_ARGS__},                                   \
                     COUNT_OF(((const Argument[]){__VA_ARGS__})))
#define ARG_BUFFER(given) ((Argument){.kind = ARGUMENT_BUFFER, .buffer = (given)})
#define ARG_LOCAL(bytes) ((Argument){.kind = ARGUMENT_LOCAL, .size = (bytes)})
#define ARG_SAMPLER(given) ((Argument){.kind = ARGUMENT_SAMPLER, .sampler = (given)})
#define ARG_BYTES(given, length) ((Argument){.kind = ARGUMENT_VALUE, .bytes = (given), .size = (length)})
#define ARG_UINT(value) ARG_BYTES(&(uint32_t){(uint32_t)(value)}, 4)
#define ARG_ULONG(value) ARG_BYTES(&(uint64_t){(uint64_t)(value)}, 8)
/* A ulong4 from an array of three. */
#define ARG_XYZ(xyz) ARG_BYTES(((const uint64_t[4]){(xyz)[0], (xyz)[1], (xyz)[2], 0}), 32)

Step *case_transfer(Case *test, Transfer transfer);
Step *case_fill(Case *test, const Buffer *to, size_t offset, size_t size, const void *pattern,
                size_t pattern_size);
/* Adds an unawaited step of a kind from STEP_MARKER on. `earlier` is the first of its `waits`, or NULL. */
Step *case_event_step(Case *test, StepKind kind, const Step *earlier);
void step_wait_for(const Case *test, Step *step, const Step *earlier);
size_t step_number(const Case *test, const Step *step);
/* Whether it orders any of its steps by events or queues, so that none can be left out. */
bool case_uses_events(const Case *test);

/* Expects the buffer to stay as it began, but for the elements given to expect_value. */
Comparison *case_expect(Case *test, const Buffer *buffer);
Comparison *case_expect_data(Case *test, const Buffer *buffer, Data expected);
/* Add the lines to `lines`. Each starts with PRINTED_MARK, which tells them from a driver's own output. */
Comparison *case_expect_printed(Case *test);
#define PRINTED_MARK "gpuvet:"
void expect_value(Comparison *comparison, size_t index, uint64_t bits);
/* Makes it an interval comparison; what was expected of other elements still holds. */
void expect_between(Case *test, Comparison *comparison, size_t index, uint64_t lowest, uint64_t highest);
/* A second interval, as for a result that may be flushed to zero. */
void expect_or_between(Case *test, Comparison *comparison, size_t index, uint64_t lowest, uint64_t highest);
/* For a result that the specification leaves open. */
void expect_anything(Case *test, Comparison *comparison, size_t index);
void expect_fields(Comparison *comparison, const char *const *fields, size_t count);

/* How many elements each field has. */
size_t comparison_items(const Comparison *comparison);
/* How many elements it looks at, from `first` on. */
size_t comparison_length(const Comparison *comparison);

void case_model(Case *test, FaultModel model);
/* Adds a model for one comparison. Fill the returned array with what a device with this fault would give. */
uint64_t *case_predict(Case *test, const Comparison *comparison, const char *name, const char *meaning);

/* The same, but the model applies only if every wrong value that it predicts did occur. */
uint64_t *case_predict_all(Case *test, const Comparison *comparison, const char *name, const char *meaning);

/* A hash of all that reaches the device. */
uint64_t case_digest(const Case *test);

/* "apply: global 64, local 8", and so on for the first few. The caller frees it. */
char *case_describe_launches(const Case *test);

Range range_1d(uint64_t global, uint64_t local);
uint64_t range_items(const Range *range);
/* "global 64x8, local 8x8, offset 3,0". The caller frees it. */
char *range_describe(const Range *range);
