#include "runner/signs/reader.h"

#include <stdlib.h>

#include "runner/process/worker.h"

struct Reader {
    Worker *worker;
    const ReaderHandlers *handlers;
    void *context;
    bool is_done;
};

static bool on_event(const char *name, const json_t *event, void *context) {
    Reader *reader = context;
    Reading reading = {json_get_text(event, "device"),
                       .use = card_use_from_json(json_object_get(event, "use"))};
    if (text_equal(name, "read_all"))
        return reader->is_done = true;
    if (!text_equal(name, "reading") || !reading.device)
        return false;
    sensors_update_from_json(&reading.sensors, json_object_get(event, "sensors"));
    reader->handlers->reading(&reading, reader->context);
    return true;
}

static void on_end(const WorkerEnd *end, void *context) {
    Reader *reader = context;
    reader->handlers->end(reader->is_done ? NULL : end->how, end->stuck, reader->context);
}

Reader *reader_open(sd_event *loop, const Device *const *devices, size_t count, int64_t timeout_ns,
                    const ReaderHandlers *handlers, void *context) {
    static const WorkerHandlers worker_handlers = {on_event, on_end};
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, device_to_json(devices[i]));
    char *request = json_to_line(list);
    Reader *reader = xmalloc(sizeof *reader);
    *reader = (Reader){.handlers = handlers, .context = context};
    reader->worker = worker_open(loop, NULL, "read", request, &worker_handlers, reader);
    worker_set_deadline(reader->worker, timeout_ns);
    free(request);
    json_decref(list);
    return reader;
}

void reader_close(Reader *reader) {
    if (reader)
        worker_close(reader->worker);
    free(reader);
}
