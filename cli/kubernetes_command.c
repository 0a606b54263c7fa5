/* Runs beside the daemon in its pod, so that the daemon needs neither libcurl nor the cluster's token. */
#include <signal.h>
#include <stdlib.h>

#include "cli/daemon_api.h"
#include "cli/kubernetes/node.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/log.h"

#define DEFAULT_ACCOUNT_DIR "/var/run/secrets/kubernetes.io/serviceaccount"
#define DEFAULT_POLL_NS (10 * NS_PER_SECOND)
#define DAEMON_TIMEOUT_NS (5 * NS_PER_SECOND)

/* Each write reaches all who watch nodes, so an unchanged verdict is not written at every poll. */
enum { POLLS_PER_HEARTBEAT = 6 };

static NodeCondition ask_daemon(const DaemonApi *api) {
    HttpReply reply;
    NodeCondition condition = http_client_get(api->client, "/api/v1/status", "health", &reply, &(Problem){0})
                                  ? node_condition_from_status(reply.json)
                                  : node_condition_unknown("DaemonSilent", reply.cause.text);
    json_decref(reply.json);
    return condition;
}

/* `failure` is that of the last attempt, or empty. One that lasts is logged once. */
static void update_node(ClusterNode *node, const NodeCondition *condition, int64_t retry_ns,
                        Problem *failure) {
    Problem problem;
    if (cluster_node_update(node, condition, &problem)) {
        if (*failure->text)
            log_info("the node %s is up to date again", node->name);
        *failure->text = '\0';
    } else if (!text_equal(problem.text, failure->text)) {
        log_warning("%s; trying again every %s", problem.text, duration_format(retry_ns).text);
        *failure = problem;
    }
}

static void report_until_stopped(const DaemonApi *api, ClusterNode *node, int64_t interval_ns) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    struct timespec interval = {interval_ns / NS_PER_SECOND, interval_ns % NS_PER_SECOND};
    NodeCondition last = {0};
    Problem failure = {0};
    unsigned polls = 0;
    do {
        NodeCondition now = ask_daemon(api);
        bool changed = !text_equal(now.status, last.status) || !text_equal(now.reason, last.reason);
        if (changed || *failure.text || ++polls >= POLLS_PER_HEARTBEAT) {
            update_node(node, &now, interval_ns, &failure);
            polls = 0;
        }
        last = now;
    } while (sigtimedwait(&stops, NULL, &interval) < 0);
}

static ExitStatus report_to_node(const DaemonApi *api, const ApiServer *server) {
    const Options *options = api->options;
    ClusterNode node = {.server = server, .name = options->node, .taints = options->taint};
    http_client_limit_time(api->client, DAEMON_TIMEOUT_NS);
    report_until_stopped(api, &node, options->interval_ns ? options->interval_ns : DEFAULT_POLL_NS);
    NodeCondition stopped =
        node_condition_unknown("ReporterStopped", "gpuvet no longer reports on this node");
    Problem problem;
    if (cluster_node_update(&node, &stopped, &problem))
        return EXIT_OK;
    log_error("%s; the node may keep its last condition", problem.text);
    return EXIT_NO_ANSWER;
}

static ExitStatus keep_node_condition(const Options *options, Text *out) {
    (void)out;
    Problem problem = {"the node's name is missing; give it with --node"};
    ApiServer *server =
        options->node && cluster_node_check_name(options->node, &problem)
            ? api_server_open(options->account_dir ? options->account_dir : DEFAULT_ACCOUNT_DIR, &problem)
            : NULL;
    if (!server) {
        log_error("%s", problem.text);
        return EXIT_USAGE;
    }
    DaemonApi api;
    ExitStatus status = EXIT_USAGE;
    if (daemon_api_open(&api, options)) {
        status = report_to_node(&api, server);
        daemon_api_close(&api);
    }
    api_server_close(server);
    return status;
}

const Command kubernetes_command = {
    .name = "kubernetes",
    .summary = "Keep a Kubernetes node's condition in step with the daemon",
    .details =
        "It runs in the daemon's pod, sets the condition " NODE_CONDITION_TYPE " and sends an event for each "
        "change. The condition is Unknown while the daemon does not answer, and after SIGTERM or SIGINT. "
        "What the API server does not take is tried again.\n"
        "Exit status: 0 after one of those signals, 2 on wrong usage, 3 if the last update failed.",
    .flags =
        (const Flag[]){
            {FLAG_NODE, "The node's name."},
            {FLAG_TAINT,
             "Taint the node with " NODE_TAINT_KEY ":" NODE_TAINT_EFFECT " while it is critical."},
            {FLAG_INTERVAL,
             "How often to ask the daemon. Every sixth time renews the heartbeat. Default: 10s."},
            {FLAG_ACCOUNT_DIR,
             "The folder of the service account's token and ca.crt. Default: the pod's usual one."},
            DAEMON_API_READING_FLAGS,
            {0},
        },
    .execute = keep_node_condition,
};
