/* Writes devices and runs. Each call is one transaction; on false, `sql` holds the cause. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

bool store_devices(Sql *sql, const KnownDevice *known_devices, size_t count);
/* Gives the run and its results their ids, if it is committed. */
bool store_run(Sql *sql, Run *run);
