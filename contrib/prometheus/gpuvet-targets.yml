# One entry for each rig; Prometheus reads the file again when it changes.
# gpuvetd listens only on loopback until `listen` in its configuration says otherwise.
- targets:
    - "127.0.0.1:9477"
    # - "rig02:9477"
