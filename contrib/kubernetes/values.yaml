# The image that you built from contrib/container/Containerfile, with its tag. Required.
image: ""
imagePullSecrets: []

# The text of gpuvet.ini. The chart sets listen and state_dir itself.
config: ""

# Gives a node the taint gpuvet/unhealthy:NoSchedule while it is critical. Running pods stay.
taint: false

# How often the verdict is copied to the node. Every sixth time renews the condition's heartbeat.
reportInterval: 10s

# RBAC cannot limit a pod to its own node, so an admission policy does. Without it, a pod's token can change the status
# and labels of every node, and with `taint` all else of them.
admissionPolicy: true

# Lets the daemon open /dev/kmsg, /dev/kfd and /dev/dri. With false it tests only NVIDIA's cards, and sees no Xids.
privileged: true
# Lets the daemon see other pods' processes on a card, and so make way for them.
hostPID: true

# The node's folder for the history and the token. Give it no other use: it is made over to the user 9477.
stateDir: /var/lib/gpuvet-kubernetes

# The daemon listens on the node's own network: at 127.0.0.1, or with podMonitor at 0.0.0.0, unless this names
# one of those or "[::]". Whoever can reach it can read every result. Changes need the node's token.
address: ""
port: 9477

# With NVIDIA's cards, the class of NVIDIA's runtime, unless that is the default one.
runtimeClassName: ""
nodeSelector: {}
# Besides gpuvet's own taint. By default all, so that a node that is out of service is still tested.
tolerations:
  - operator: Exists
priorityClassName: ""

# For the daemon's container. A memory limit that a worker meets looks like a crash of the driver.
resources:
  requests: {cpu: 100m, memory: 512Mi}
env: []
volumeMounts: []
volumes: []

# These two need the Prometheus Operator. `labels` are those by which your Prometheus selects them.
podMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# For `helm template` only: with a node's name, templates/qualify.yaml is a Job that qualifies that node.
qualify:
  node: ""
  duration: 10m
  # With a note, a pass closes the incidents that it has tested.
  note: ""
  # More flags of `gpuvet qualify`.
  args: []
