/* Who may change things: a client with the token, unless it is a web page of another origin. */
#pragma once

#include "web/request.h"

/* Answers with 401 or 403, or leaves the request unanswered. It needs only the headers. */
void access_check(Request *request);
