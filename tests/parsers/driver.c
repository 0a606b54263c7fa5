/* Runs the target NAME_fuzz without libFuzzer: on each line of corpus/NAME.txt, then on seeded mutations of
 * them. A line is one input, with the escapes \n, \r, \t, \\ and \xHH; one that starts with "# " is a
 * comment. */
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/util/random.h"
#include "tests/parsers/fuzz.h"

enum { MAX_BYTES = 4096, MAX_MUTATIONS = 4, MAX_REPEATS = 300 };

typedef struct {
    uint8_t bytes[MAX_BYTES];
    size_t size;
} Input;

static Input current;

/* So that a sanitizer's finding reaches show_input too. */
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "abort_on_error=1";
}

const char *__ubsan_default_options(void);
const char *__ubsan_default_options(void) {
    return "abort_on_error=1";
}

static void show_input(int signal_number) {
    static const char heading[] = "the input, as a line for the corpus:\n", digits[] = "0123456789abcdef";
    static char line[4 * MAX_BYTES + 1];
    size_t length = 0;
    for (size_t i = 0; i < current.size; i++) {
        uint8_t byte = current.bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '\\' && (i || byte != '#')) {
            line[length++] = (char)byte;
            continue;
        }
        line[length++] = '\\';
        line[length++] = 'x';
        line[length++] = digits[byte >> 4];
        line[length++] = digits[byte & 15];
    }
    line[length++] = '\n';
    bool shown =
        write(STDERR_FILENO, heading, sizeof heading - 1) > 0 && write(STDERR_FILENO, line, length) > 0;
    _exit(shown ? 128 + signal_number : EXIT_FAILURE);
}

static void unescape(const char *line, Input *input) {
    static const char letters[] = "nrt\\", meanings[] = "\n\r\t\\";
    for (const char *at = line; *at && *at != '\n'; at++) {
        REQUIRE(input->size < MAX_BYTES);
        uint8_t *byte = &input->bytes[input->size++];
        if (*at != '\\') {
            *byte = (uint8_t)*at;
        } else if (*++at == 'x') {
            REQUIRE(strspn(at + 1, "0123456789abcdef") >= 2);
            *byte = (uint8_t)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            REQUIRE(*at && strchr(letters, *at));
            *byte = (uint8_t)meanings[strchr(letters, *at) - letters];
        }
    }
}

static Input *read_corpus(const char *program, size_t *count) {
    const char *sources = getenv("srcdir"), *name = basename(program);
    char *path = xasprintf("%s/tests/parsers/corpus/%.*s.txt", sources ? sources : ".",
                           (int)(strlen(name) - strlen("_fuzz")), name);
    FILE *file = fopen(path, "re");
    Input *corpus = NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (file && getline(&line, &capacity, file) > 0)
        if (strncmp(line, "# ", 2) != 0)
            unescape(line, APPEND(corpus, *count));
    if (!corpus)
        fprintf(stderr, "%s is empty or missing; run this in the source folder, or set srcdir\n", path);
    if (file)
        fclose(file);
    free(line);
    free(path);
    return corpus;
}

static void insert(Input *input, size_t at, const void *bytes, size_t size) {
    size = MIN(size, MAX_BYTES - input->size);
    memmove(input->bytes + at + size, input->bytes + at, input->size - at);
    memcpy(input->bytes + at, bytes, size);
    input->size += size;
}

static void mutate(Input *input, const Input *donor, Random *random) {
    static const char *const tokens[] = {" ",
                                         "\t",
                                         "\n",
                                         "\r",
                                         "\r\n",
                                         "\"",
                                         "'",
                                         ";",
                                         " #",
                                         "=",
                                         ":",
                                         ",",
                                         ".",
                                         "..",
                                         "[",
                                         "]",
                                         "!",
                                         "*",
                                         "-",
                                         "\\",
                                         "0",
                                         "9",
                                         "0x",
                                         "%s%n",
                                         "null",
                                         "65536",
                                         "9223372036854775807",
                                         "18446744073709551616",
                                         "\xef\xbb\xbf",
                                         "\xc2\xa0",
                                         "\xe2\x82\xac",
                                         "\xf0\x9f\x98\x80",
                                         "\xed\xa0\x80",
                                         "\x1b[0m",
                                         "\xff"};
    size_t at = random_between(random, 0, input->size), from = random_between(random, 0, donor->size);
    size_t piece = random_between(random, 0, donor->size - from);
    const char *token = tokens[random_between(random, 0, COUNT_OF(tokens) - 1)];
    uint8_t byte = (uint8_t)random_next(random);
    enum { FLIP, NEW_BYTE, TOKEN, SPLICE, REPEAT, ERASE };
    switch (random_between(random, FLIP, ERASE)) {
    case FLIP:
        if (at < input->size)
            input->bytes[at] ^= (uint8_t)(1 << byte % 8);
        break;
    case NEW_BYTE:
        insert(input, at, &byte, 1);
        break;
    case TOKEN:
        insert(input, at, token, strlen(token));
        break;
    case SPLICE:
        insert(input, at, donor->bytes + from, piece);
        break;
    case REPEAT:
        for (size_t left = random_between(random, 1, MAX_REPEATS); left; left--)
            insert(input, at, donor->bytes + from, MIN(piece, 1u + byte % 5));
        break;
    default:
        piece = MIN(input->size - at, 1u + byte % 8);
        memmove(input->bytes + at, input->bytes + at + piece, input->size - at - piece);
        input->size -= piece;
    }
}

static void try_current(void) {
    /* A block of the exact size, so that ASan sees a read past the end. */
    uint8_t *data = memcpy(xmalloc(current.size), current.bytes, current.size);
    LLVMFuzzerTestOneInput(data, current.size);
    free(data);
}

int main(int argc __attribute__((unused)), char **argv) {
    const char *seed = getenv("GPUVET_TEST_SEED");
    Random random = {seed ? strtoull(seed, NULL, 0) : 1};
    size_t count = 0;
    Input *corpus = read_corpus(argv[0], &count);
    if (!corpus)
        return EXIT_FAILURE;
    signal(SIGABRT, show_input);
    for (size_t i = 0; i < count; i++) {
        current = corpus[i];
        try_current();
    }
    for (size_t round = 0; round < fuzz_rounds; round++) {
        current = corpus[round % count];
        for (size_t left = random_between(&random, 1, MAX_MUTATIONS); left; left--)
            mutate(&current, &corpus[random_between(&random, 0, count - 1)], &random);
        try_current();
    }
    free(corpus);
    return EXIT_SUCCESS;
}
