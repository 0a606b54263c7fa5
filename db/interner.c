#include "db/interner.h"

#include "common/random.h"

Interner interner_open(Sql *sql) {
    /* The hash only finds candidates, so a collision costs a comparison and never swaps two texts. */
    return (Interner){
        .find = sql_prepare(sql, "SELECT id FROM texts WHERE hash = ? AND unpack(packed, size) = ?"),
        .insert = sql_prepare(sql, "INSERT INTO texts (hash, size, packed)"
                                   " VALUES (?1, length(CAST(?2 AS BLOB)), pack(?2))")};
}

void interner_close(Interner *interner) {
    sql_finish(&interner->find);
    sql_finish(&interner->insert);
}

static bool step_with(Statement *statement, int64_t hash, const char *text) {
    sql_bind_integer(statement, hash);
    sql_bind_text(statement, text);
    return sql_step(statement);
}

int64_t interner_id(Interner *interner, const char *text) {
    if (!text)
        return 0;
    int64_t hash = (int64_t)hash_text(0, text);
    if (step_with(&interner->find, hash, text)) {
        int64_t id = sql_read_integer(&interner->find, 0);
        sql_reset(&interner->find);
        return id;
    }
    step_with(&interner->insert, hash, text);
    return sqlite3_last_insert_rowid(interner->insert.sql->connection);
}
