/* Turns changes of state into messages, and keeps quiet about those that a start or a run soon undoes. */
#pragma once

#include "daemon/rig.h"

/* How long `stale` or `untested` is held back for the run that should end it. */
enum { BULLETIN_PATIENCE_SECONDS = 15 * 60 };

/* Posts one message with this id to the rig's outbox, if anything differs from what was last told. */
void bulletin_update(Rig *rig, uint64_t id, Moment now);
