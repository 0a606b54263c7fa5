/* A released step never changes: add another, and a dump of the new format to tests/fixtures. */
#include "db/schema.h"

/* Times are seconds since 1970. AUTOINCREMENT keeps a link to a deleted run from showing a new one. */
static const char format_1[] =
    /* Each distinct description of a device, as JSON: it changes only with the driver. */
    "CREATE TABLE descriptions (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  json TEXT NOT NULL UNIQUE\n"
    ");\n"
    /* A key stays when a driver stops giving it, and is '' if no driver ever did. */
    "CREATE TABLE devices (\n"
    "  id TEXT PRIMARY KEY NOT NULL,\n"
    "  description INTEGER NOT NULL REFERENCES descriptions,\n"
    "  uuid_key TEXT NOT NULL,\n"
    "  pci_key TEXT NOT NULL,\n"
    "  ordinal_key TEXT NOT NULL,\n"
    "  last_seen INTEGER NOT NULL,\n"
    "  last_tested INTEGER\n"
    ");\n"
    "CREATE TABLE runs (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  device TEXT NOT NULL REFERENCES devices,\n"
    "  description INTEGER NOT NULL REFERENCES descriptions,\n"
    "  profile TEXT NOT NULL,\n"
    "  seed TEXT NOT NULL,\n"
    "  version TEXT NOT NULL,\n"
    "  started INTEGER NOT NULL,\n"
    "  finished INTEGER NOT NULL,\n"
    "  wall_ns INTEGER NOT NULL,\n"
    "  outcome TEXT NOT NULL,\n"
    "  pass_count INTEGER NOT NULL,\n"
    "  fail_count INTEGER NOT NULL,\n"
    "  crash_count INTEGER NOT NULL,\n"
    "  timeout_count INTEGER NOT NULL,\n"
    "  error_count INTEGER NOT NULL,\n"
    "  skip_count INTEGER NOT NULL,\n"
    "  busy_count INTEGER NOT NULL,\n"
    "  known_count INTEGER NOT NULL\n"
    ");\n"
    /* Every index ends in the row's id, so each gives its runs in order. */
    "CREATE INDEX runs_by_device ON runs (device);\n"
    "CREATE INDEX runs_by_outcome ON runs (outcome);\n"
    "CREATE INDEX runs_by_device_and_outcome ON runs (device, outcome);\n"
    /* An unmeasured time is NULL, and so is empty JSON. */
    "CREATE TABLE results (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,\n"
    "  check_name TEXT NOT NULL,\n"
    "  variant TEXT,\n"
    "  outcome TEXT NOT NULL,\n"
    "  phase TEXT,\n"
    "  signature TEXT,\n"
    "  message TEXT,\n"
    "  known_id TEXT,\n"
    "  known_note TEXT,\n"
    "  values_checked INTEGER NOT NULL,\n"
    "  build_ns INTEGER,\n"
    "  kernel_ns INTEGER,\n"
    "  wall_ns INTEGER,\n"
    "  metrics TEXT,\n"
    "  evidence TEXT\n"
    ");\n"
    "CREATE INDEX results_by_run ON results (run);\n";

static const char *const steps[] = {format_1};

const Migrations schema_migrations = {steps, COUNT_OF(steps)};
