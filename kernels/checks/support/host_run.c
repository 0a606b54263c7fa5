/* Items run one after another, with no threads or stacks of their own. To pass its nth barrier an item
 * restarts from the top, and at each earlier barrier it gets a copy of the memory that the whole group left
 * there. */
#include "kernels/checks/support/host_run.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "common/case/data.h"
#include "common/util/alloc.h"
#include "common/util/log.h"

enum { END_OF_KERNEL = 0 };

typedef struct {
    const HostLaunch *launch;
    size_t words;        /* of memory: the output, then the group's array */
    uint32_t *memory;    /* as the running item sees it */
    uint32_t **memories; /* at the start, and at each barrier that the whole group has reached */
    size_t memory_count, barriers_passed;
    int stop_line;
    jmp_buf stop;
} HostGroup;

_Thread_local HostItem host_item;
static _Thread_local HostGroup *running;

static uint32_t *copy_of(const HostGroup *group, const uint32_t *memory) {
    return memcpy(xmalloc(group->words * sizeof *memory), memory, group->words * sizeof *memory);
}

static void recall(HostGroup *group, size_t barriers_passed) {
    group->barriers_passed = barriers_passed;
    memcpy(group->memory, group->memories[barriers_passed], group->words * sizeof *group->memory);
}

void host_barrier(int line) {
    if (running->barriers_passed + 1 == running->memory_count) {
        running->stop_line = line;
        longjmp(running->stop, 1);
    }
    recall(running, running->barriers_passed + 1);
}

static void run_to_new_barrier(void) {
    recall(running, 0);
    running->stop_line = END_OF_KERNEL;
    if (!setjmp(running->stop))
        running->launch->function(running->memory, running->launch->in, running->launch->a,
                                  running->launch->b);
}

static void require(const HostGroup *group, bool holds, const char *otherwise) {
    if (holds)
        return;
    log_error("the kernel %s is invalid: %s", group->launch->name, otherwise);
    abort();
}

/* Takes every item to its next barrier. Returns false at the end of the kernel. */
static bool advance(HostGroup *group) {
    const uint32_t *before = group->memories[group->memory_count - 1];
    uint32_t *after = copy_of(group, before);
    int line = END_OF_KERNEL;
    for (size_t me = 0; me < group->launch->group_size; me++) {
        host_item.local_id = me;
        run_to_new_barrier();
        require(group, me == 0 || group->stop_line == line, "not all items reach a barrier");
        line = group->stop_line;
        for (size_t word = 0; word < group->words; word++)
            if (group->memory[word] != before[word]) {
                require(group, after[word] == before[word], "two items write one word");
                after[word] = group->memory[word];
            }
    }
    *APPEND(group->memories, group->memory_count) = after;
    return line != END_OF_KERNEL;
}

static void host_run_group(const HostLaunch *launch, size_t group_id, uint32_t *out) {
    HostGroup group = {.launch = launch, .words = launch->out_count + launch->group_size};
    group.memory = memset(xmalloc(group.words * sizeof *out), (uint8_t)POISON, group.words * sizeof *out);
    memcpy(group.memory, out, launch->out_count * sizeof *out);
    *APPEND(group.memories, group.memory_count) = copy_of(&group, group.memory);
    host_item = (HostItem){0, group_id, launch->group_size, launch->groups, group.memory + launch->out_count};
    running = &group;
    while (advance(&group))
        continue;
    running = NULL;
    memcpy(out, group.memories[group.memory_count - 1], launch->out_count * sizeof *out);
    for (size_t i = 0; i < group.memory_count; i++)
        free(group.memories[i]);
    free(group.memories);
    free(group.memory);
}

void host_run(const HostLaunch *launch, uint32_t *out) {
    for (size_t group_id = 0; group_id < launch->groups; group_id++)
        host_run_group(launch, group_id, out);
}

void host_run_unsynchronised(const HostLaunch *launch, uint32_t *out) {
    for (size_t group_id = 0; group_id < launch->groups; group_id++)
        for (size_t me = 0; me < launch->group_size; me++) {
            host_item = (HostItem){me, group_id, launch->group_size, launch->groups, NULL};
            launch->function(out, launch->in, launch->a, launch->b);
        }
}
