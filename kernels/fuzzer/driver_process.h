/* A child process that loads the driver and runs cases, so that the job survives crashes and hangs. */
#pragma once

#include "common/case/case.h"
#include "common/model/device.h"
#include "common/model/result.h"
#include "common/util/clock.h"
#include "kernels/fuzzer/channel.h"

/* A launch takes microseconds, and a hung one holds the card. A CPU's driver compiles as it launches. */
#define GPU_LAUNCH_LIMIT_NS (5 * NS_PER_SECOND)

typedef struct {
    /* Set by the owner: */
    const Device *device;
    const char *cache; /* a folder that need not exist, and is emptied after each process */
    int64_t open_limit_ns;
    int64_t abandon_ns; /* by the monotonic clock: work that is not done by then is a skip */

    pid_t pid; /* 0 while there is no process */
    Channel channel;
    int errors;     /* a file with its standard error */
    uint64_t built; /* a hash of the program that it has, or 0 */
    unsigned builds;
    Device opened;
    bool was_killed; /* the last case ended by a SIGKILL from outside, as when the host is out of memory */
    bool is_stuck;   /* a process outlived SIGKILL, and no other is started */
} DriverProcess;

/* Starts a process unless there is one. A pass, or what went wrong in the phase `open`. */
Result driver_process_open(DriverProcess *driver);
/* Opens, builds the case's source unless that is the last one built, and runs the case. The build and the run
 * each have the limit. */
Result driver_process_run(DriverProcess *driver, const Case *test, int64_t limit_ns);
/* The next case is built anew, in the same process. */
void driver_process_forget_program(DriverProcess *driver);
/* Ends the process, if there is one. */
void driver_process_close(DriverProcess *driver);
