/* Preloaded into Slurm's daemons, which listen on the address of the host's name, to keep them on loopback.
 */
#include <stdio.h>
#include <unistd.h>

int gethostname(char *name, size_t len) {
    snprintf(name, len, "localhost");
    return 0;
}
