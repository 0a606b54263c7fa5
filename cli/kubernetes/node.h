/* Writes a condition to a Kubernetes node, with its taint and its event. */
#pragma once

#include "cli/kubernetes/api_server.h"
#include "cli/kubernetes/condition.h"

#define NODE_CONDITION_TYPE "GpuvetHealthy"
#define NODE_TAINT_KEY "gpuvet/unhealthy"
#define NODE_TAINT_EFFECT "NoSchedule"

typedef struct {
    const ApiServer *server;
    const char *name;
    bool taints;
    bool owes_event; /* the condition has changed, and no event has told of that yet */
} ClusterNode;

/* Whether Kubernetes allows the name, which then is safe in a URL. */
bool cluster_node_check_name(const char *name, Problem *problem);
/* Also renews the heartbeat. After a failure, another call does what is left. */
bool cluster_node_update(ClusterNode *node, const NodeCondition *condition, Problem *problem);
