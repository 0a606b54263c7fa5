#include "web/export_route.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "db/export.h"
#include "web/inquiry.h"

enum { MAX_EXPORTS = 4, BLOCK_BYTES = 32 * 1024 };

/* While a page is being read, the request is suspended and the rest belongs to the database's thread. */
typedef struct {
    Request *request;
    ExportOrder order;
    ExportCursor cursor;
    Text page;
    size_t sent; /* of the page */
    bool failed;
} Export;

static unsigned exports_in_progress;

static void end_export(void *context) {
    Export *export = context;
    text_list_clear(&export->order.devices);
    text_list_clear(&export->order.checks);
    free(export->page.bytes);
    free(export);
    exports_in_progress--;
}

static bool read_page(Sql *sql, void *context) {
    Export *export = context;
    export->page.length = export->sent = 0;
    return export_write_page(sql, &export->order, &export->cursor, &export->page);
}

static void on_page(const Problem *failure, void *context) {
    Export *export = context;
    export->failed = failure;
    request_resume(export->request);
}

static void ask_for_page(Export *export, QueryCallback *callback) {
    database_query(export->request->backend->database, read_page, callback, export);
    request_suspend(export->request);
}

static ssize_t give_bytes(void *context, uint64_t position, char *bytes, size_t most) {
    (void)position;
    Export *export = context;
    /* The last chunk is withheld, so that the client cannot take what it has for the whole. */
    if (export->failed)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t size = MIN(most, export->page.length - export->sent);
    if (size) {
        memcpy(bytes, export->page.bytes + export->sent, size);
        export->sent += size;
    } else if (export->cursor.part == EXPORT_AT_END) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    } else {
        ask_for_page(export, on_page);
    }
    return (ssize_t)size;
}

/* Only now is the status sent, so that a database that cannot be read gives an error. */
static void on_first_page(const Problem *failure, void *context) {
    Export *export = context;
    Request *request = export->request;
    bool is_csv = export->order.format == EXPORT_CSV;
    if (failure) {
        request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", failure->text);
        end_export(export);
    } else {
        inquiry_answer(
            request, is_csv ? "text/csv; charset=utf-8" : "application/json",
            MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, give_bytes, export, end_export));
        inquiry_name_file(request, is_csv ? "gpuvet-history.csv" : "gpuvet-history.json");
    }
    request_resume(request);
}

static void start_export(Request *request, ExportFormat format) {
    Query query;
    if (!query_read(request, QUERY_LISTS | QUERY_PERIOD, &query) || !inquiry_admit(request))
        return;
    if (exports_in_progress >= MAX_EXPORTS) {
        request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                             "%d exports are in progress already; try again when one is over", MAX_EXPORTS);
        request_add_header(request, MHD_HTTP_HEADER_RETRY_AFTER, "10");
        return;
    }
    exports_in_progress++;
    Export *export = xmalloc(sizeof *export);
    *export = (Export){
        .request = request,
        .order = {.format = format, .from = query.from, .to = query.to, .now = clock_wall_seconds()}};
    text_list_split(&export->order.devices, query.devices ? query.devices : "", ",");
    text_list_split(&export->order.checks, query.check ? query.check : "", ",");
    ask_for_page(export, on_first_page);
}

void export_route_get_csv(Request *request) {
    start_export(request, EXPORT_CSV);
}

void export_route_get_json(Request *request) {
    start_export(request, EXPORT_JSON);
}
