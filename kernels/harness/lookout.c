#include "kernels/harness/lookout.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "kernels/card/card.h"
#include "kernels/card/strangers.h"
#include "kernels/harness/events.h"
#include "kernels/harness/refusal.h"

#define INTERVAL_NS (NS_PER_SECOND / LOOKS_PER_SECOND)

struct Lookout {
    Card card;
    bool ignore_use, is_blind;

    pthread_mutex_t look_lock; /* over a whole look, which may be slow, and what follows here */
    pthread_cond_t woken;
    pthread_t thread;
    bool has_thread, stopping, contended;
    Strangers strangers;

    pthread_mutex_t own_lock; /* never held for long, since every launch takes it */
    Activity activity;
    int64_t activity_since_ns;
    OwnUse own;
};

static void pause_between_looks(void) {
    nanosleep(&(struct timespec){.tv_nsec = INTERVAL_NS}, NULL);
}

static void report(const Lookout *lookout, bool use_visible, json_t *sensors) {
    const Traits *traits = &lookout->card.traits;
    events_send("card", json_pack("{s{sb sb sb} so* sb}", "sharing", "use_visible", use_visible, "exclusive",
                                  traits->exclusive, "display", traits->display, "sensors", sensors,
                                  "contended", lookout->contended));
}

/* With `ignore_use` it only notes that the timings are not the card's own. */
static void give_way(Lookout *lookout) {
    if (lookout->ignore_use) {
        bool is_news = !lookout->contended;
        lookout->contended = true;
        if (is_news)
            report(lookout, true, NULL);
        return;
    }
    report(lookout, true, NULL);
    events_send("busy", json_pack("{ss}", "reason", lookout->strangers.reason));
    _exit(EXIT_SUCCESS);
}

static void account_for_activity(Lookout *lookout) {
    int64_t now = clock_monotonic_ns();
    if (lookout->activity != ACTIVITY_NONE)
        lookout->own.working_ns += now - lookout->activity_since_ns;
    lookout->own.allocated |= lookout->activity == ACTIVITY_ALLOCATING;
    lookout->activity_since_ns = now;
}

void lookout_note(Lookout *lookout, Activity activity) {
    if (!lookout)
        return;
    pthread_mutex_lock(&lookout->own_lock);
    account_for_activity(lookout);
    lookout->activity = activity;
    pthread_mutex_unlock(&lookout->own_lock);
}

void lookout_delegate(Lookout *lookout, unsigned children) {
    lookout_note(lookout, ACTIVITY_ALLOCATING);
    pthread_mutex_lock(&lookout->own_lock);
    lookout->own.more_processes = children ? children - 1 : 0;
    pthread_mutex_unlock(&lookout->own_lock);
}

Traits lookout_traits(const Lookout *lookout) {
    return lookout->card.traits;
}

static OwnUse take_own_use(Lookout *lookout) {
    pthread_mutex_lock(&lookout->own_lock);
    account_for_activity(lookout);
    OwnUse own = lookout->own;
    lookout->own = (OwnUse){.more_processes = own.more_processes};
    pthread_mutex_unlock(&lookout->own_lock);
    return own;
}

static UseEvidence look_before(Lookout *lookout) {
    Use use = card_use(&lookout->card);
    lookout->is_blind = use.processes == UNKNOWN && use.used_memory == UNKNOWN && use.load == UNKNOWN;
    return strangers_look_before(&lookout->strangers, &use);
}

/* With `look_lock` held. */
static UseEvidence look_during(Lookout *lookout) {
    OwnUse own = take_own_use(lookout);
    Use use = card_use(&lookout->card);
    /* What was allocated while the card was being read may show in this look or the next: it counts for both.
     */
    pthread_mutex_lock(&lookout->own_lock);
    account_for_activity(lookout);
    own.allocated |= lookout->own.allocated;
    pthread_mutex_unlock(&lookout->own_lock);
    UseEvidence sighting = strangers_look_during(&lookout->strangers, &use, own);
    if (sighting == SIGHTING_CERTAIN)
        give_way(lookout);
    return sighting;
}

Lookout *lookout_open(const Device *device, bool ignore_use) {
    Lookout *lookout = xmalloc(sizeof *lookout);
    *lookout = (Lookout){.ignore_use = ignore_use};
    pthread_mutex_init(&lookout->look_lock, NULL);
    pthread_mutex_init(&lookout->own_lock, NULL);
    pthread_cond_init(&lookout->woken, NULL);
    card_open(&lookout->card, device);
    lookout->strangers = strangers_new(lookout->card.traits);

    /* Signs that take turns never last, and must not be watched for ever. */
    UseEvidence sighting = look_before(lookout);
    for (int look = 1; sighting == SIGHTING_DOUBTFUL && look < PROTOCOL_LOOK_SECONDS * LOOKS_PER_SECOND;
         look++) {
        pause_between_looks();
        sighting = look_before(lookout);
    }
    report(lookout, !lookout->is_blind, card_sensors(&lookout->card));
    if (sighting != SIGHTING_NONE)
        give_way(lookout);
    events_send("idle_checked", json_object());
    return lookout;
}

void lookout_add_limits(const Lookout *lookout, Profile profile, DeviceLimits *limits) {
    if (lookout->card.traits.display)
        limits->features |= FEATURE_DISPLAY;
    /* Quick needs little memory, and its inputs should not depend on the moment. */
    int64_t bytes = profile == PROFILE_QUICK ? UNKNOWN : card_free_memory(&lookout->card);
    if (bytes != UNKNOWN)
        limits->free_memory = MIN((uint64_t)MAX(bytes, 1), limits->global_memory);
}

static void *keep_looking(void *argument) {
    Lookout *lookout = argument;
    pthread_mutex_lock(&lookout->look_lock);
    for (bool reported = false, saw_itself = false; !lookout->stopping;) {
        look_during(lookout);
        if (!reported || saw_itself != lookout->strangers.saw_itself)
            report(lookout, lookout->strangers.saw_itself || lookout->contended, NULL);
        reported = true;
        saw_itself = lookout->strangers.saw_itself;
        int64_t next_ns = clock_monotonic_ns() + INTERVAL_NS;
        pthread_cond_clockwait(&lookout->woken, &lookout->look_lock, CLOCK_MONOTONIC,
                               &(struct timespec){next_ns / NS_PER_SECOND, next_ns % NS_PER_SECOND});
    }
    pthread_mutex_unlock(&lookout->look_lock);
    return NULL;
}

void lookout_start(Lookout *lookout) {
    lookout->strangers.has_context = true;
    lookout->has_thread =
        !lookout->is_blind && pthread_create(&lookout->thread, NULL, keep_looking, lookout) == 0;
}

void lookout_excuse(Lookout *lookout, Result *result) {
    cl_int code = refusal_code_of(result);
    bool is_locked_out =
        code != CL_SUCCESS && lookout->card.traits.exclusive && text_equal(result->phase, PHASE_OPEN);
    if (!is_locked_out && code != CL_OUT_OF_RESOURCES && code != CL_OUT_OF_HOST_MEMORY &&
        result->outcome != OUTCOME_BUSY)
        return;
    pthread_mutex_lock(&lookout->look_lock);
    if (lookout->strangers.has_context)
        look_during(lookout);
    else
        look_before(lookout);
    if (lookout->strangers.is_held) {
        give_way(lookout);
        result_set(result, OUTCOME_BUSY, result->phase, NULL, "%s while %s", result->message,
                   lookout->strangers.reason);
    } else if (is_locked_out && code == CL_INVALID_DEVICE) {
        result_set(result, OUTCOME_BUSY, PHASE_OPEN, NULL, "the GPU is in exclusive mode, and %s",
                   result->message);
    }
    pthread_mutex_unlock(&lookout->look_lock);
}

static void stop_thread(Lookout *lookout) {
    if (!lookout->has_thread)
        return;
    pthread_mutex_lock(&lookout->look_lock);
    lookout->stopping = true;
    pthread_cond_signal(&lookout->woken);
    pthread_mutex_unlock(&lookout->look_lock);
    pthread_join(lookout->thread, NULL);
    lookout->has_thread = false;
}

void lookout_finish(Lookout *lookout) {
    json_t *sensors = card_sensors(&lookout->card);
    bool has_watched = lookout->has_thread;
    stop_thread(lookout);
    events_send("card", json_pack("{so}", "sensors", sensors));
    look_during(lookout);
    /* One sign is enough here: to wait for a second would only keep the GPU for longer. */
    if (lookout->strangers.is_held)
        give_way(lookout);
    report(lookout, (has_watched && lookout->strangers.saw_itself) || lookout->contended, NULL);
}

void lookout_close(Lookout *lookout) {
    stop_thread(lookout);
    card_close(&lookout->card);
    pthread_cond_destroy(&lookout->woken);
    pthread_mutex_destroy(&lookout->own_lock);
    pthread_mutex_destroy(&lookout->look_lock);
    free(lookout);
}
