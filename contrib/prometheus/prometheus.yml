# Works as it is beside the other files of this folder. In an existing configuration, add the rule file and the job.
global:
  evaluation_interval: 1m

rule_files:
  - gpuvet-rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  # The rules and the dashboard look for this name.
  - job_name: gpuvet
    scrape_interval: 1m
    scrape_timeout: 10s
    file_sd_configs:
      - files: [gpuvet-targets.yml]
    # A rig is known by its host name, as in Slurm, unless it has a port of its own.
    relabel_configs:
      - source_labels: [__address__]
        regex: "(.+):9477"
        target_label: instance
