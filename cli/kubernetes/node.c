#include "cli/kubernetes/node.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "common/util/log.h"

enum { LONGEST_NAME = 253, HTTP_CONFLICT = 409, TAINT_ATTEMPTS = 3 };

bool cluster_node_check_name(const char *name, Problem *problem) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-.");
    return (isalnum((uint8_t)*name) && !name[length] && length <= LONGEST_NAME) ||
           problem_set(problem, "'%.60s' is not a node's name; write it as `kubectl get nodes` does", name);
}

/* A GET if `patch` is NULL, which it takes otherwise. */
static json_t *request_node(const ClusterNode *node, const char *part, const char *type, json_t *patch,
                            long *status, Problem *problem) {
    char *route = xasprintf("/api/v1/nodes/%s%s", node->name, part);
    json_t *answer = api_server_request(
        node->server, (ApiRequest){patch ? "PATCH" : "GET", route, type, patch}, status, problem);
    free(route);
    return answer;
}

/* The status route gives the whole node, so reading needs no right on nodes themselves. */
static json_t *read_node(const ClusterNode *node, Problem *problem) {
    return request_node(node, "/status", NULL, NULL, NULL, problem);
}

static bool was_answered(json_t *answer) {
    bool answered = answer != NULL;
    json_decref(answer);
    return answered;
}

/* The node's taints as they should be, or NULL if they are so already. */
static json_t *changed_taints(const json_t *found, TaintChange change) {
    const json_t *taints = json_object_get(json_object_get(found, "spec"), "taints");
    json_t *wanted = json_array(), *taint;
    size_t i;
    json_array_foreach(taints, i, taint) {
        if (!text_equal(json_get_text(taint, "key"), NODE_TAINT_KEY) ||
            !text_equal(json_get_text(taint, "effect"), NODE_TAINT_EFFECT))
            json_array_append(wanted, taint);
    }
    if (change == TAINT_ADD)
        json_array_append_new(wanted,
                              json_pack("{ss ss}", "key", NODE_TAINT_KEY, "effect", NODE_TAINT_EFFECT));
    if (json_array_size(wanted) != json_array_size(taints))
        return wanted;
    json_decref(wanted);
    return NULL;
}

/* A patch replaces all taints. With the version that was read, it is refused if someone has changed any. */
static bool write_taints(const ClusterNode *node, const json_t *found, TaintChange change, long *status,
                         Problem *problem) {
    json_t *taints = changed_taints(found, change);
    if (!taints)
        return true;
    const char *version = json_get_text_or_empty(json_object_get(found, "metadata"), "resourceVersion");
    json_t *patch =
        json_pack("{s{ss} s{so}}", "metadata", "resourceVersion", version, "spec", "taints", taints);
    if (!was_answered(request_node(node, "", "application/merge-patch+json", patch, status, problem)))
        return false;
    log_info("%s the taint " NODE_TAINT_KEY, change == TAINT_ADD ? "added" : "removed");
    return true;
}

static bool update_taint(const ClusterNode *node, const json_t *found, TaintChange change, Problem *problem) {
    if (!node->taints || change == TAINT_KEEP)
        return true;
    long status = 0;
    bool written = write_taints(node, found, change, &status, problem);
    for (int attempt = 1; !written && status == HTTP_CONFLICT && attempt < TAINT_ATTEMPTS; attempt++) {
        json_t *newer = read_node(node, problem);
        if (!newer)
            return false;
        written = write_taints(node, newer, change, &status, problem);
        json_decref(newer);
    }
    return written;
}

static const json_t *own_condition(const json_t *found) {
    const json_t *conditions = json_object_get(json_object_get(found, "status"), "conditions");
    for (size_t i = 0; i < json_array_size(conditions); i++)
        if (text_equal(json_get_text(json_array_get(conditions, i), "type"), NODE_CONDITION_TYPE))
            return json_array_get(conditions, i);
    return NULL;
}

/* A strategic merge goes by the conditions' types, so it leaves the others alone. */
static bool update_condition(ClusterNode *node, const json_t *old, const NodeCondition *condition,
                             Problem *problem) {
    Timestamp now = clock_format(clock_wall_seconds());
    bool same_status = text_equal(json_get_text(old, "status"), condition->status);
    const char *since = same_status ? json_get_text(old, "lastTransitionTime") : NULL;
    json_t *patch = json_pack("{s{s[{ss ss ss ss ss ss}]}}", "status", "conditions", //
                              "type", NODE_CONDITION_TYPE,                           //
                              "status", condition->status,                           //
                              "reason", condition->reason,                           //
                              "message", condition->message,                         //
                              "lastHeartbeatTime", now.text,                         //
                              "lastTransitionTime", since ? since : now.text);
    if (!was_answered(
            request_node(node, "/status", "application/strategic-merge-patch+json", patch, NULL, problem)))
        return false;
    if (!same_status || !text_equal(json_get_text(old, "reason"), condition->reason)) {
        log_info(NODE_CONDITION_TYPE " is %s, %s: %s", condition->status, condition->reason,
                 condition->message);
        node->owes_event = true;
    }
    return true;
}

/* As with the kubelet's, a node's events are in the namespace default, and its name stands for its uid. */
static bool send_event(ClusterNode *node, const NodeCondition *condition, Problem *problem) {
    Timestamp now = clock_format(clock_wall_seconds());
    json_t *event = json_pack("{s{ss} s{ss ss ss} s{ss ss} ss ss ss ss ss si}",                        //
                              "metadata", "generateName", "gpuvet-",                                   //
                              "involvedObject", "kind", "Node", "name", node->name, "uid", node->name, //
                              "source", "component", "gpuvet", "host", node->name,                     //
                              "type", condition->is_ok ? "Normal" : "Warning",                         //
                              "reason", condition->reason,                                             //
                              "message", condition->message,                                           //
                              "firstTimestamp", now.text, "lastTimestamp", now.text, "count", 1);
    ApiRequest request = {"POST", "/api/v1/namespaces/default/events", "application/json", event};
    node->owes_event = !was_answered(api_server_request(node->server, request, NULL, problem));
    return !node->owes_event;
}

bool cluster_node_update(ClusterNode *node, const NodeCondition *condition, Problem *problem) {
    json_t *found = read_node(node, problem);
    if (!found)
        return false;
    /* The condition is written even if the taint is refused. */
    bool has_taint = update_taint(node, found, condition->taint, problem),
         has_condition = update_condition(node, own_condition(found), condition, problem);
    json_decref(found);
    return has_condition && (!node->owes_event || send_event(node, condition, problem)) && has_taint;
}
