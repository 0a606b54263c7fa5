#include "web/metrics_route.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/util/clock.h"
#include "web/answer_cache.h"
#include "web/status_metrics.h"

#define CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

static int64_t process_started;

__attribute__((constructor)) static void note_start(void) {
    process_started = clock_wall_seconds();
}

/* 0 if it cannot be read. */
static double resident_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

/* Under the names that every Prometheus client gives them. */
static void add_process(PrometheusPage *page) {
    struct timespec used = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    prometheus_begin(page, "process_start_time_seconds", "When the daemon started, in seconds since 1970.");
    prometheus_add(page, (double)process_started, NO_LABELS);
    prometheus_begin(page, "process_cpu_seconds_total", "Processor time of the daemon, without its workers.");
    prometheus_add(page, (double)used.tv_sec + (double)used.tv_nsec / NS_PER_SECOND, NO_LABELS);
    double resident = resident_bytes();
    prometheus_begin(page, "process_resident_memory_bytes", "Resident memory of the daemon.");
    if (resident > 0)
        prometheus_add(page, resident, NO_LABELS);
}

static void render(Request *request) {
    PrometheusPage page = {0};
    json_t *status = request->backend->status(request->backend->context);
    status_metrics_add(&page, status);
    json_decref(status);
    add_process(&page);
    request_answer_typed(request, CONTENT_TYPE, text_take(&page.text));
}

void metrics_route_get(Request *request) {
    answer_cache_serve(request, CACHED_METRICS, render);
}
