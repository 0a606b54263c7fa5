#include "web/metrics.h"

void metrics_get(Request *request) {
    request_answer_error(request, MHD_HTTP_NOT_IMPLEMENTED, "this is not written yet");
}
