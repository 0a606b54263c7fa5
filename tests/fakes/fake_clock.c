/* Preloaded, it moves the wall clock by the seconds in the file that GPUVET_CLOCK_SHIFT names.
 * With GPUVET_CLOCK_SLEEPS, the machine seems to have been suspended for that time. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long read_shift(void) {
    const char *path = getenv("GPUVET_CLOCK_SHIFT");
    char text[32] = "";
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? strtol(text, NULL, 10) : 0;
}

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    int status = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (status == 0 &&
        (clock_id == CLOCK_REALTIME || (clock_id == CLOCK_BOOTTIME && getenv("GPUVET_CLOCK_SLEEPS"))))
        tp->tv_sec += read_shift();
    return status;
}
