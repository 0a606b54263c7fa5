/* Preloaded into gpuvetd, it makes each commit take long while the file that GPUVET_SLOW_DISK names exists.
 */
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { DELAY_NS = 700 * 1000 * 1000 };

int fdatasync(int fildes) {
    const char *path = getenv("GPUVET_SLOW_DISK");
    if (path && access(path, F_OK) == 0)
        nanosleep(&(struct timespec){.tv_nsec = DELAY_NS}, NULL);
    return (int)syscall(SYS_fdatasync, fildes);
}
