#include "db/recovery.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/util/clock.h"
#include "common/util/files.h"
#include "common/util/random.h"
#include "db/daemon_state.h"

/* Reserved beyond twice the present length: room for some dozens of new symptoms. */
enum { SPARE_BYTES = 128 * 1024, FILE_COUNT = 2 };

static char *path_of(const Recovery *recovery, unsigned file) {
    return xasprintf("%s/recovery-%u", recovery->folder, file);
}

/* A file is one line: a hash, a space and the JSON that it is the hash of. What follows is left over. */
static json_t *read_copy(const Recovery *recovery, unsigned file) {
    char *path = path_of(recovery, file), *line = NULL, *json;
    size_t size = 0;
    FILE *stream = files_open_regular(path);
    json_t *copy = NULL;
    if (stream && getline(&line, &size, stream) > 0) {
        uint64_t hash = strtoull(line, &json, 16);
        json = text_trim(json);
        copy = hash == hash_text(0, json) ? json_loads(json, 0, NULL) : NULL;
    }
    if (stream)
        fclose(stream);
    free(line);
    free(path);
    return copy;
}

static bool write_copy(const Recovery *recovery, unsigned file, const json_t *copy) {
    char *path = path_of(recovery, file), *json = json_dumps(copy, JSON_COMPACT);
    char *line = xasprintf("%016" PRIx64 " %s\n", hash_text(0, json), json);
    size_t length = strlen(line);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0640);
    bool written = descriptor >= 0 && write(descriptor, line, length) == (ssize_t)length;
    /* On a full disk this fails, and the room that was reserved earlier must do. */
    if (written)
        fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, (off_t)(2 * length + SPARE_BYTES));
    written = written && fdatasync(descriptor) == 0;
    if (descriptor >= 0)
        close(descriptor);
    free(line);
    free(json);
    free(path);
    return written;
}

json_t *recovery_device_to_json(const KnownDevice *known, json_t *record) {
    return json_pack("{so s[sss] sI so}", "device", device_to_json(&known->device), "keys",
                     known->keys[KEY_UUID], known->keys[KEY_PCI], known->keys[KEY_ORDINAL], "last_seen",
                     (json_int_t)known->last_seen, "record", record);
}

static void take_devices(Stored *stored, const json_t *devices) {
    Stored old = {.devices = stored->devices, .device_count = stored->device_count};
    stored->devices = NULL;
    stored->device_count = 0;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *json = json_array_get(devices, i);
        DeviceHistory history = {.known.last_seen = json_get_integer(json, "last_seen", 0)};
        if (!device_from_json(json_object_get(json, "device"), &history.known.device))
            continue;
        for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++) {
            const char *key = json_string_value(json_array_get(json_object_get(json, "keys"), kind));
            text_copy_line(history.known.keys[kind], DEVICE_KEY_SIZE, key ? key : "");
        }
        history.record = json_incref(json_object_get(json, "record"));
        for (DeviceHistory *each = old.devices; each < old.devices + old.device_count; each++)
            if (text_equal(each->known.device.id, history.known.device.id) && !history.passes) {
                history.last_run = each->last_run ? run_copy(each->last_run, RUN_WITHOUT_RESULTS) : NULL;
                history.passes = json_incref(each->passes);
            }
        *APPEND(stored->devices, stored->device_count) = history;
    }
    stored_clear(&old);
}

static bool has_incident(const json_t *incidents, int64_t id) {
    for (size_t i = 0; i < json_array_size(incidents); i++)
        if (json_get_integer(json_array_get(incidents, i), "id", 0) == id)
            return true;
    return false;
}

static void take_incidents(Stored *stored, json_t *open) {
    for (size_t i = json_array_size(stored->incidents); i-- > 0;) {
        json_t *incident = json_array_get(stored->incidents, i);
        if (has_incident(open, json_get_integer(incident, "id", 0)))
            json_array_remove(stored->incidents, i);
        else
            json_object_update_new(
                incident, json_pack("{sb s{ss ss ss}}", "open", false, "closed", "at",
                                    clock_format(clock_wall_seconds()).text, "how", "cleared", "note",
                                    "it had been closed, but the database did not have that"));
    }
    json_array_extend(stored->incidents, open);
}

Recovery recovery_open(const char *database_path, Sql *sql, Stored *stored) {
    const char *slash = strrchr(database_path, '/');
    Recovery recovery = {.folder = slash ? xasprintf("%.*s", (int)(slash - database_path), database_path)
                                         : xstrdup("."),
                         .committed = sql_integer(sql, "SELECT max(number) FROM generation")};
    json_t *newest = NULL;
    recovery.generation = recovery.committed;
    for (unsigned file = 0; file < FILE_COUNT; file++) {
        json_t *copy = read_copy(&recovery, file);
        if (json_get_integer(copy, "generation", 0) > json_get_integer(newest, "generation", 0)) {
            json_decref(newest);
            newest = json_incref(copy);
            recovery.next_file = (file + 1) % FILE_COUNT;
        }
        json_decref(copy);
    }
    if (json_get_integer(newest, "generation", 0) > recovery.committed) {
        recovery.generation = json_get_integer(newest, "generation", 0);
        recovery.last_run = json_get_integer(newest, "last_run", 0);
        recovery.last_result = json_get_integer(newest, "last_result", 0);
        recovery.reserves_ids = stored->is_recovered = true;
        stored->has_lost_records = json_get_integer(newest, "committed", 0) > recovery.committed;
        stored->last_incident_id =
            MAX(stored->last_incident_id, json_get_integer(newest, "last_incident", 0));
        json_decref(stored->settings);
        stored->settings = json_incref(json_object_get(newest, "settings"));
        take_devices(stored, json_object_get(newest, "devices"));
        take_incidents(stored, json_object_get(newest, "incidents"));
    }
    json_decref(newest);
    return recovery;
}

void recovery_close(Recovery *recovery) {
    free(recovery->folder);
    *recovery = (Recovery){0};
}

/* An incident that was recovered names old runs, and must not come to name new ones. */
static void reserve_ids(Sql *sql, const char *table, int64_t last) {
    char *text = xasprintf("INSERT INTO sqlite_sequence SELECT '%s', 0 WHERE NOT EXISTS (SELECT 1 FROM "
                           "sqlite_sequence WHERE name = '%s');"
                           "UPDATE sqlite_sequence SET seq = max(seq, %" PRId64 ") WHERE name = '%s'",
                           table, table, last, table);
    sql_execute(sql, text);
    free(text);
}

bool recovery_store(Recovery *recovery, Sql *sql, json_t *changes, bool *is_copied) {
    json_t *copy = json_object_get(changes, "recovery");
    sql_begin(sql, SQL_READ_WRITE);
    if (copy) {
        int64_t last_run = sql_integer(sql, "SELECT seq FROM sqlite_sequence WHERE name = 'runs'");
        int64_t last_result = sql_integer(sql, "SELECT seq FROM sqlite_sequence WHERE name = 'results'");
        recovery->last_run = MAX(recovery->last_run, last_run);
        recovery->last_result = MAX(recovery->last_result, last_result);
        Statement replace = sql_prepare(sql, "REPLACE INTO generation (id, number) VALUES (1, ?)");
        sql_bind_integer(&replace, ++recovery->generation);
        sql_run(&replace);
    }
    if (recovery->reserves_ids) {
        reserve_ids(sql, "runs", recovery->last_run);
        reserve_ids(sql, "results", recovery->last_result);
    }
    daemon_state_write(sql, changes);
    bool stored = sql_end(sql);
    recovery->reserves_ids &= !stored;
    if (!copy)
        return stored;
    recovery->committed = stored ? recovery->generation : recovery->committed;
    json_object_update_new(copy, json_pack("{sI sI sI sI}", "generation", (json_int_t)recovery->generation,
                                           "committed", (json_int_t)recovery->committed, "last_run",
                                           (json_int_t)recovery->last_run, "last_result",
                                           (json_int_t)recovery->last_result));
    *is_copied = write_copy(recovery, recovery->next_file, copy);
    recovery->next_file = (recovery->next_file + *is_copied) % FILE_COUNT;
    /* The other file needs its room too, before the disk can fill. */
    char *other = path_of(recovery, recovery->next_file);
    if (*is_copied && access(other, F_OK) < 0)
        write_copy(recovery, recovery->next_file, copy);
    free(other);
    return stored;
}
