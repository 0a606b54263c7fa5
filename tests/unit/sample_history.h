/* A history to test against, written through the daemon's own code. JSON is written with ' for ". */
#pragma once

#include "tests/unit/samples.h"

#include "db/days.h"

/* 2026-12-25T00:00:00Z */
#define MIDNIGHT INT64_C(1798156800)
#define DAY ((int64_t)SECONDS_PER_DAY)

Sql open_file(const char *path);
json_t *parse(const char *text);
/* On the device "acme-CARD", with outcomes as sample_run takes them. */
Run *make_run(const char *card, const char *outcomes, int64_t finished, const char *details);
/* Takes the run. */
void store(Sql *sql, Run *run);
void change(Sql *sql, const char *text);
void expire(Sql *sql, int64_t now);
/* The member of the object is this JSON. */
void assert_has(const json_t *object, const char *name, const char *expected);
