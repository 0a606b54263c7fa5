#define ZLIB_CONST
#include "db/compress.h"

#include <stdbool.h>
#include <stdlib.h>
#include <zlib.h>

#include "common/util/alloc.h"

/* Evidence is repetitive and compresses to a sixth. Shorter text, such as a message, gains nothing. */
enum { MIN_PACKED_BYTES = 256 };
/* 48 KB of state where zlib's defaults would clear 256 KB for each text. */
enum { WINDOW_BITS = 13, MEMORY_LEVEL = 5 };

static void pack(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    z_stream stream = {.next_in = sqlite3_value_text(arguments[0])};
    uInt size = (uInt)sqlite3_value_bytes(arguments[0]);
    if (size < MIN_PACKED_BYTES || deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WINDOW_BITS,
                                                MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        sqlite3_result_value(context, arguments[0]);
        return;
    }
    Bytef *packed = xmalloc(size);
    stream.avail_in = size;
    stream.next_out = packed;
    stream.avail_out = size - 1;
    if (deflate(&stream, Z_FINISH) == Z_STREAM_END) {
        sqlite3_result_blob(context, packed, (int)stream.total_out, free);
    } else {
        sqlite3_result_value(context, arguments[0]);
        free(packed);
    }
    deflateEnd(&stream);
}

static void unpack(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    if (sqlite3_value_type(arguments[0]) != SQLITE_BLOB) {
        sqlite3_result_value(context, arguments[0]);
        return;
    }
    const Bytef *packed = sqlite3_value_blob(arguments[0]);
    int size = sqlite3_value_int(arguments[1]);
    /* A damaged size must not end the process, as xmalloc would. */
    char *text = size > 0 ? malloc((size_t)size) : NULL;
    uLongf length = (uLongf)size;
    if (text &&
        uncompress((Bytef *)text, &length, packed, (uLong)sqlite3_value_bytes(arguments[0])) == Z_OK) {
        sqlite3_result_text(context, text, (int)length, free);
        return;
    }
    free(text);
    sqlite3_result_error(context, "a stored text is damaged", -1);
}

int compress_register(sqlite3 *connection) {
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    int status = sqlite3_create_function(connection, "pack", 1, flags, NULL, pack, NULL, NULL);
    return status ? status
                  : sqlite3_create_function(connection, "unpack", 2, flags, NULL, unpack, NULL, NULL);
}
