#include "db/interner.h"

#include "common/util/random.h"

Interner interner_open(Sql *sql) {
    /* The hash only finds candidates, so a collision costs a comparison and never swaps two texts. */
    return (Interner){
        .find = sql_prepare(sql, "SELECT id FROM texts WHERE hash = ? AND unpack(packed, size) = ?"),
        .insert = sql_prepare(sql, "INSERT INTO texts (id, hash, size, packed) VALUES (CASE WHEN ?3"
                                   " THEN min(coalesce((SELECT min(id) FROM texts), 0), 0) - 1"
                                   " ELSE max(coalesce((SELECT max(id) FROM texts), 0), 0) + 1 END,"
                                   " ?1, length(CAST(?2 AS BLOB)), pack(?2))")};
}

void interner_close(Interner *interner) {
    sql_finish(&interner->find);
    sql_finish(&interner->insert);
}

static void bind_key(Statement *statement, int64_t hash, const char *text) {
    sql_bind_integer(statement, hash);
    sql_bind_text(statement, text);
}

static int64_t find_or_insert(Interner *interner, const char *text, bool short_lived) {
    if (!text)
        return 0;
    int64_t hash = (int64_t)hash_text(0, text);
    bind_key(&interner->find, hash, text);
    if (sql_step(&interner->find)) {
        int64_t id = sql_read_integer(&interner->find, 0);
        sql_reset(&interner->find);
        return id;
    }
    bind_key(&interner->insert, hash, text);
    sql_bind_integer(&interner->insert, short_lived);
    sql_step(&interner->insert);
    return sqlite3_last_insert_rowid(interner->insert.sql->connection);
}

int64_t interner_id(Interner *interner, const char *text) {
    return find_or_insert(interner, text, false);
}

int64_t interner_short_lived_id(Interner *interner, const char *text) {
    return find_or_insert(interner, text, true);
}
