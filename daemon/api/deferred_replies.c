#include "daemon/api/deferred_replies.h"

#include <stdlib.h>

void deferred_replies_add(DeferredReplies *replies, DeferredReply reply) {
    *APPEND(replies->items, replies->count) = reply;
}

/* False while a worker under the answer's hold lives. One that is stuck turns the answer into a refusal. */
static bool settle_pause(Answer *answer, const Scheduler *scheduler) {
    const Rig *rig = scheduler->rig;
    json_t *hold = json_object_get(answer->json, "hold"), *stuck = json_array();
    Hold scope = {0};
    const char *selector = json_get_text(hold, "devices");
    text_copy_line(scope.devices, sizeof scope.devices, selector ? selector : "");
    bool gone = true;
    for (const RigDevice *device = rig->devices; hold && device < rig->devices + rig->device_count;
         device++) {
        if (!hold_covers(&scope, &device->identity.device))
            continue;
        const DeviceSchedule *schedule = scheduler_of(scheduler, device);
        gone &= !(schedule->runner && schedule->pausing);
        if (device->record.stuck_worker)
            json_array_append_new(stuck, json_pack("{ss sI}", "device", device->identity.device.id, "pid",
                                                   (json_int_t)device->record.stuck_worker));
    }
    if (gone && json_array_size(stuck)) {
        const json_t *first = json_array_get(stuck, 0);
        Answer refusal = answer_refusal(
            HTTP_CONFLICT,
            "the hold stands, but the worker of %s (pid %d) is stuck in the driver; reset the GPU or reboot",
            json_get_text(first, "device"), (int)json_get_integer(first, "pid", 0));
        json_object_update_new(refusal.json, json_pack("{sO sO}", "hold", hold, "stuck", stuck));
        json_decref(answer->json);
        *answer = refusal;
    }
    json_decref(stuck);
    return gone;
}

void deferred_replies_send_ready(DeferredReplies *replies, const Scheduler *scheduler,
                                 uint64_t saved_revision) {
    const Rig *rig = scheduler->rig;
    DeferredReplies waiting = *replies;
    *replies = (DeferredReplies){0};
    for (DeferredReply *reply = waiting.items; reply < waiting.items + waiting.count; reply++) {
        if (reply->revision > saved_revision || !settle_pause(&reply->answer, scheduler)) {
            deferred_replies_add(replies, *reply);
            continue;
        }
        const char *message = json_get_text(reply->answer.json, "message");
        if (message && *rig->storage.text && !rig->is_copied && reply->answer.status == HTTP_OK)
            reply->answer =
                answer_with(HTTP_OK, reply->answer.json, "%s; but a restart would undo that for now: %s",
                            message, rig->storage.text);
        reply->done(reply->answer.status, reply->answer.json, reply->request);
    }
    free(waiting.items);
}
