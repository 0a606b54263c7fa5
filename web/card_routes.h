/* The route of a card's report. */
#pragma once

#include "web/request.h"

void card_routes_get_report(Request *request, const char *id);
