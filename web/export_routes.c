#include "web/export_routes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "db/export.h"
#include "web/async_query.h"

enum { MAX_EXPORTS = 4, BLOCK_BYTES = 32 * 1024 };

/* While a page is being read, the request is suspended and only the database's thread uses the other members.
 */
typedef struct {
    Request *request;
    ExportRequest order;
    ExportCursor cursor;
    Text page;
    size_t sent; /* of the page */
    bool failed;
} ExportStream;

static unsigned exports_in_progress;

static void end_export(void *context) {
    ExportStream *export = context;
    text_list_clear(&export->order.devices);
    text_list_clear(&export->order.checks);
    free(export->page.bytes);
    free(export);
    exports_in_progress--;
}

static bool read_page(Sql *sql, void *context) {
    ExportStream *export = context;
    export->page.length = export->sent = 0;
    return export_write_page(sql, &export->order, &export->cursor, &export->page);
}

static void on_page(const Problem *failure, void *context) {
    ExportStream *export = context;
    export->failed = failure;
    request_resume(export->request);
}

static void ask_for_page(ExportStream *export, QueryCallback *callback) {
    database_query(export->request->backend->database, read_page, callback, export);
    request_suspend(export->request);
}

static ssize_t fill_block(void *context, uint64_t position, char *bytes, size_t most) {
    (void)position;
    ExportStream *export = context;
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

/* The HTTP status waits for the first page, so that a database that cannot be read gives an error. */
static void on_first_page(const Problem *failure, void *context) {
    ExportStream *export = context;
    Request *request = export->request;
    bool is_csv = export->order.format == EXPORT_CSV;
    if (failure) {
        request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", failure->text);
        end_export(export);
    } else {
        request_answer_response(
            request, is_csv ? "text/csv; charset=utf-8" : "application/json",
            MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, fill_block, export, end_export));
        request_name_download(request, is_csv ? "gpuvet-history.csv" : "gpuvet-history.json");
    }
    request_resume(request);
}

static void start_export(Request *request, ExportFormat format) {
    UrlParams params;
    if (!url_params_read(request, PARAM_LISTS | PARAM_PERIOD | PARAM_OUTCOME, &params) ||
        !async_query_admit(request))
        return;
    if (exports_in_progress >= MAX_EXPORTS) {
        request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                             "%d exports are in progress already; try again when one is over", MAX_EXPORTS);
        request_add_header(request, MHD_HTTP_HEADER_RETRY_AFTER, "10");
        return;
    }
    exports_in_progress++;
    ExportStream *export = xmalloc(sizeof *export);
    *export = (ExportStream){
        .request = request,
        .order = {.format = format, .from = params.from, .to = params.to, .now = clock_wall_seconds()}};
    text_list_split(&export->order.devices, params.devices ? params.devices : "", ",");
    text_list_split(&export->order.checks, params.check ? params.check : "", ",");
    export->order.outcome = params.filter.by_outcome ? outcome_name(params.filter.outcome) : NULL;
    request->is_download = true;
    ask_for_page(export, on_first_page);
}

void export_routes_get_csv(Request *request) {
    start_export(request, EXPORT_CSV);
}

void export_routes_get_json(Request *request) {
    start_export(request, EXPORT_JSON);
}
