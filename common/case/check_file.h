/* A check in one .cl file, in the format of piglit's cl-program-tester: see docs/custom-checks.md. */
#pragma once

#include "common/case/case.h"
#include "common/util/problem.h"

#define CUSTOM_FAMILY "custom"
/* Among abilities, stands before the name of a platform's extension. */
#define PLATFORM_ABILITY "a platform with "

enum {
    CHECK_FILE_MAX_BYTES = 1 << 20,
    CHECK_FILE_MAX_TESTS = 1024,
    CHECK_FILE_MAX_ARGUMENTS = 256,
    CHECK_FILE_MAX_TEST_BYTES = 16 << 20, /* of one test's arguments */
    CHECK_FILE_MAX_NAME = 80,             /* of the file, without ".cl" */
};

typedef enum { FILE_VALUE, FILE_BUFFER, FILE_IMAGE, FILE_SAMPLER } FileArgumentKind;

typedef enum {
    CONTENTS_ABSENT, /* the test has no such line */
    CONTENTS_NULL,
    CONTENTS_RANDOM,
    CONTENTS_LISTED, /* the values, over and over */
    CONTENTS_PART,   /* the values from `first` on; the other elements are not compared */
} ContentsKind;

/* The bits of the ends of "LOW..HIGH". A single number is both. */
typedef struct {
    uint64_t low, high;
} FileValue;

/* One `arg_in` or `arg_out` line. */
typedef struct {
    FileArgumentKind kind;
    ContentsKind contents;
    Type type;
    size_t width, length; /* of a vector; in vectors */
    FileValue *values;
    size_t value_count, first;
    bool may_be_unwritten;
    uint64_t steps;   /* the tolerance of an integer, or of a float in ULPs */
    double tolerance; /* of a float, as a difference */
    Image image;
    Sampler sampler;
} FileArgument;

typedef struct {
    FileArgument in, out;
    char name[32]; /* as in the kernel's head, or else "arg" and its number */
} FileParameter;

typedef struct {
    char name[64]; /* unique in the file; empty for an only test without one */
    int line;
    char *kernel;
    Range range;
    bool expects_mismatch;
    FileParameter *parameters;
    size_t parameter_count;
} FileTest;

/* It owns all of its members. A string is NULL if the file does not give it. */
typedef struct {
    char *name, *options, *platform_regex, *device_regex;
    TextList abilities;                /* the extensions and features that it needs */
    unsigned version_min, version_max; /* of OpenCL C, as 12 or 20; the second may be 0 */
    bool expects_refusal;
    FileTest *tests;
    size_t test_count;
    /* The text around the comment, and the number of the line on which the second part starts. */
    char *code_before, *code_after;
    int line_after;
} CheckFile;

/* Returns NULL if the text is wrong. The problem then starts with "PATH:LINE: ". */
CheckFile *check_file_parse(const char *path, const char *text, Problem *problem);
void check_file_free(CheckFile *file);
/* Whether `text` matches a regular expression of the file. NULL matches everything. */
bool check_file_regex_matches(const char *regex, const char *text);
/* The name of the check in the file with that name: "a b.cl" gives "custom.a_b". The caller frees it. */
char *check_file_check_name(const char *file_name);

/* Reads the words after "arg_in:" or "arg_out:" into the test. They are changed in place. */
bool check_file_read_argument(FileTest *test, char *words, bool is_output, Problem *problem);
/* A vector of three takes the room of four. */
size_t file_argument_stride(const FileArgument *argument);
size_t file_argument_size(const FileArgument *argument);
/* Decimal, hexadecimal or octal, as in C. */
bool check_file_read_count(const char *word, uint64_t *count, Problem *problem);
bool check_file_read_flag(const char *word, bool *flag, Problem *problem);
