/* SQL functions that compress text, in the form that the sqlite3 shell's sqlar_uncompress(packed, size)
 * reads: pack(text) gives a zlib stream, or the text itself if that is no longer; unpack(packed, size) undoes
 * it. */
#pragma once

#include <sqlite3.h>

/* Gives SQLite's status. */
int compress_register(sqlite3 *connection);
