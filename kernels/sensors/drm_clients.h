/* The other processes that have a card open through DRM, as their fdinfo in /proc shows them. That finds jobs
 * on Intel's cards, and on AMD's outside ROCm. Only root may read another user's. */
#pragma once

#include "kernels/sensors/readings.h"

/* A zeroed one has yet to look. */
typedef struct {
    TextList files; /* the fdinfo of each descriptor on a DRM node */
    int64_t listed_ns, sampled_ns;
    int64_t busy_ns; /* the engine time of all clients, at the last sample */
} DrmClients;

/* Counts the processes that compute, and gives the load since the last call. It leaves out those that ROCm's
 * driver lists. Used memory stays UNKNOWN. */
CardUsage drm_clients_sample(DrmClients *clients, const char *pci);
void drm_clients_clear(DrmClients *clients);
