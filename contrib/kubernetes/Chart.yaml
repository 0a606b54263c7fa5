apiVersion: v2
name: gpuvet
description: Tests every GPU of each node, and reports the verdict as the node condition GpuvetHealthy
version: 0.1.0
# The admission policy needs tokens that name their pod's node.
kubeVersion: ">=1.30.0-0"
