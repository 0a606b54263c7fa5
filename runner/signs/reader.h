/* Reads the sensors and users of cards through a worker, which loads no OpenCL driver and then ends. */
#pragma once

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "common/model/device.h"
#include "common/model/sensors.h"
#include "common/model/share.h"

typedef struct {
    const char *device; /* its id */
    SensorReadings sensors;
    CardUse use;
} Reading;

typedef struct {
    /* Called for each card that is awake. Must not close the reader. */
    void (*reading)(const Reading *reading, void *context);
    /* `failure` is NULL, or says how the worker ended. `stuck` is its pid if it outlived SIGKILL. May close
     * the reader. */
    void (*end)(const char *failure, pid_t stuck, void *context);
} ReaderHandlers;

typedef struct Reader Reader;

Reader *reader_open(sd_event *loop, const Device *const *devices, size_t count, int64_t timeout_ns,
                    const ReaderHandlers *handlers, void *context);
/* Takes NULL. */
void reader_close(Reader *reader);
