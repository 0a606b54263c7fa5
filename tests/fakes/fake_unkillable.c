/* Preloaded into gpuvet or gpuvetd, it makes workers outlive SIGKILL as one that is stuck in a driver does.
 * While the file that GPUVET_UNKILLABLE names exists, each group that was to be killed is noted there
 * instead. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int kill(pid_t pid, int sig) {
    const char *path = getenv("GPUVET_UNKILLABLE");
    int spared = path && pid < -1 && sig == SIGKILL ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (spared < 0)
        return (int)syscall(SYS_kill, pid, sig);
    dprintf(spared, "%d\n", -pid);
    close(spared);
    return 0;
}
