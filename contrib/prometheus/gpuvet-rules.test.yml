# promtool test rules gpuvet-rules.test.yml
rule_files: [gpuvet-rules.yml]

tests:
  - name: a driver's bug is one alert, however many rigs have met it
    interval: 1m
    input_series:
      - {series: 'gpuvet_device_info{instance="r1", device="a", driver="Acme 2"}', values: 1x40}
      - {series: 'gpuvet_device_state{instance="r1", device="a", state="failing"}', values: 1x40}
      - {series: 'gpuvet_device_health{instance="r1", device="a", severity="warning"}', values: 1x40}
      - {series: 'gpuvet_device_health{instance="r1", device="a", severity="critical"}', values: 0x40}
      - {series: 'gpuvet_device_fault{instance="r1", device="a", check="x.y", cause="undiagnosed", severity="warning"}', values: 1 1 stale}
      - {series: 'gpuvet_device_fault{instance="r1", device="a", check="x.y", cause="compiler", severity="warning"}', values: _x2 1x38}
      - {series: 'gpuvet_device_info{instance="r2", device="a", driver="Acme 2"}', values: 1x40}
      - {series: 'gpuvet_device_state{instance="r2", device="a", state="failing"}', values: 0x14 1x25}
      - {series: 'gpuvet_device_health{instance="r2", device="a", severity="warning"}', values: 0x14 1x25}
      - {series: 'gpuvet_device_fault{instance="r2", device="a", check="x.y", cause="driver", severity="warning"}', values: _x15 1x25}
    alert_rule_test:
      - {eval_time: 4m, alertname: GpuvetDriverFault}
      - eval_time: 16m
        alertname: GpuvetDriverFault
        exp_alerts:
          - exp_labels: {driver: Acme 2, check: x.y, severity: warning}
            exp_annotations:
              summary: "x.y goes wrong under Acme 2; devices so far: 2"
              description: &driver_advice >-
                The query gpuvet:driver_fault lists them. Change the driver, or make the fault a known defect with
                `gpuvet accept`.
      - {eval_time: 6m, alertname: GpuvetDeviceFailing}
      - {eval_time: 30m, alertname: GpuvetDeviceFailing}

  - name: a crash is its device's until three rigs have it, and a bad card never hides behind it
    interval: 1m
    input_series:
      - {series: 'gpuvet_device_info{instance="r1", device="a", driver="Acme 2"}', values: 1x40}
      - {series: 'gpuvet_device_state{instance="r1", device="a", state="failing"}', values: 1x40}
      - {series: 'gpuvet_device_health{instance="r1", device="a", severity="critical"}', values: 1x40}
      - {series: 'gpuvet_device_fault{instance="r1", device="a", check="x.y", cause="undiagnosed", severity="critical"}', values: 1x40}
      - {series: 'gpuvet_device_info{instance="r2", device="a", driver="Acme 2"}', values: 1x40}
      - {series: 'gpuvet_device_state{instance="r2", device="a", state="failing"}', values: _x15 1x25}
      - {series: 'gpuvet_device_health{instance="r2", device="a", severity="critical"}', values: _x15 1x25}
      - {series: 'gpuvet_device_fault{instance="r2", device="a", check="x.y", cause="undiagnosed", severity="critical"}', values: _x15 1x25}
      - {series: 'gpuvet_device_info{instance="r3", device="a", driver="Acme 2"}', values: 1x40}
      - {series: 'gpuvet_device_state{instance="r3", device="a", state="failing"}', values: _x17 1x23}
      - {series: 'gpuvet_device_health{instance="r3", device="a", severity="critical"}', values: _x17 1x23}
      - {series: 'gpuvet_device_fault{instance="r3", device="a", check="x.y", cause="undiagnosed", severity="critical"}', values: _x17 1x23}
      - {series: 'gpuvet_device_fault{instance="r3", device="a", check="x.y", cause="card", severity="critical"}', values: _x17 1x23}
    alert_rule_test:
      - {eval_time: 10m, alertname: GpuvetDriverFault}
      - eval_time: 10m
        alertname: GpuvetDeviceFailing
        exp_alerts:
          - exp_labels: {instance: r1, device: a, severity: critical}
            exp_annotations:
              summary: a on r1 is failing
              description: &failing_advice "`gpuvet status` on the rig shows its incidents and their likely cause."
              <<: &unnamed {action: "", card: ""}
      - eval_time: 30m
        alertname: GpuvetDriverFault
        exp_alerts:
          - exp_labels: {driver: Acme 2, check: x.y, severity: critical}
            exp_annotations: {summary: "x.y goes wrong under Acme 2; devices so far: 3", description: *driver_advice}
      - eval_time: 30m
        alertname: GpuvetDeviceFailing
        exp_alerts:
          - exp_labels: {instance: r3, device: a, severity: critical}
            exp_annotations: {summary: a on r3 is failing, description: *failing_advice, <<: *unnamed}

  - name: a bad card is named with its action, and the driver's bug that it also has stays a warning
    interval: 1m
    input_series:
      - series: 'gpuvet_device_info{instance="r1", device="a", driver="Acme 2", index="3", pci="0000:41:00.0", serial="165"}'
        values: 1x10
      - {series: 'gpuvet_device_state{instance="r1", device="a", state="failing"}', values: 1x10}
      - {series: 'gpuvet_device_health{instance="r1", device="a", severity="critical"}', values: 1x10}
      - {series: 'gpuvet_device_action{instance="r1", device="a", action="wait"}', values: 1x3 0x6}
      - {series: 'gpuvet_device_action{instance="r1", device="a", action="replace"}', values: 0x3 1x6}
      - {series: 'gpuvet_device_fault{instance="r1", device="a", check="m.n", cause="card", severity="critical"}', values: 1x10}
      - {series: 'gpuvet_device_fault{instance="r1", device="a", check="x.y", cause="driver", severity="warning"}', values: 1x10}
    alert_rule_test:
      - eval_time: 6m
        alertname: GpuvetDeviceFailing
        exp_alerts:
          - exp_labels: {instance: r1, device: a, severity: critical}
            exp_annotations:
              summary: a on r1 is failing
              description: *failing_advice
              action: replace
              card: GPU 3, 0000:41:00.0, serial 165
      - eval_time: 6m
        alertname: GpuvetDriverFault
        exp_alerts:
          - exp_labels: {driver: Acme 2, check: x.y, severity: warning}
            exp_annotations: {summary: "x.y goes wrong under Acme 2; devices so far: 1", description: *driver_advice}

  - name: which cards need which action
    interval: 1m
    input_series:
      - series: 'gpuvet_device_info{instance="r1", device="a", model="A9", index="3", pci="0000:41:00.0", serial="165", slot="4"}'
        values: 1x5
      - {series: 'gpuvet_device_action{instance="r1", device="a", action="reset"}', values: 1 1 0 0 0}
      - {series: 'gpuvet_device_action{instance="r1", device="a", action="replace"}', values: 0 0 1 1 1}
      - {series: 'gpuvet_device_info{instance="r1", device="b"}', values: 1x5}
      - {series: 'gpuvet_device_action{instance="r1", device="b", action="none"}', values: 1x5}
      - {series: 'gpuvet_device_info{instance="r2", device="a"}', values: 1x5}
      - {series: 'gpuvet_device_action{instance="r2", device="a", action="wait"}', values: 1x5}
      - {series: 'gpuvet_device_info{instance="r2", device="b"}', values: 1x5}
      - {series: 'gpuvet_device_action{instance="r2", device="b", action="check_cooling"}', values: 1x5}
    promql_expr_test:
      - expr: gpuvet:card_action
        eval_time: 4m
        exp_samples:
          - labels: >-
              gpuvet:card_action{instance="r1", device="a", action="replace", model="A9", index="3", pci="0000:41:00.0",
              serial="165", slot="4"}
            value: 1
          - {labels: 'gpuvet:card_action{instance="r2", device="b", action="check_cooling"}', value: 1}

  - name: lost records, until they are acknowledged
    interval: 1m
    input_series:
      - {series: 'gpuvet_lost_records{instance="r1"}', values: 0 1 1 0 0}
    alert_rule_test:
      - eval_time: 2m
        alertname: GpuvetRecordsLost
        exp_alerts:
          - exp_labels: {instance: r1, severity: warning}
            exp_annotations:
              summary: gpuvetd on r1 has lost its records
              description: A card that was failing may now look healthy. Check the rig, and then run `gpuvet acknowledge`.
      - {eval_time: 4m, alertname: GpuvetRecordsLost}

  - name: cards that are missing or were never there
    interval: 1m
    input_series:
      - {series: 'gpuvet_device_missing{instance="r1", device="gone"}', values: 0 1x20}
      - {series: 'gpuvet_device_missing{instance="r1", device="reset"}', values: 0 1 1 0x18}
      - {series: 'gpuvet_expected_gpus{instance="r1"}', values: 0x20}
      - {series: 'gpuvet_gpus{instance="r1"}', values: 2x20}
      - {series: 'gpuvet_expected_gpus{instance="r2"}', values: 8x20}
      - {series: 'gpuvet_gpus{instance="r2"}', values: 6x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: GpuvetDeviceMissing}
      - eval_time: 10m
        alertname: GpuvetDeviceMissing
        exp_alerts:
          - exp_labels: {instance: r1, device: gone, severity: critical}
            exp_annotations:
              summary: gone on r1 is missing
              description: No driver lists it any more. If it is gone for good, run `gpuvet forget`.
              <<: *unnamed
      - eval_time: 10m
        alertname: GpuvetTooFewGpus
        exp_alerts:
          - exp_labels: {instance: r2, severity: critical}
            exp_annotations:
              summary: r2 has never seen 2 of its expected GPUs
              description: Check the cards' seating and power, or the setting expected_gpus.

  - name: stale, slow and untested devices
    interval: 1m
    input_series:
      - {series: 'gpuvet_device_info{instance="r1", device="a"}', values: 1x70}
      - {series: 'gpuvet_device_state{instance="r1", device="a", state="stale"}', values: 1x70}
      - {series: 'gpuvet_device_state{instance="r1", device="a", state="slow"}', values: 0x70}
      - {series: 'gpuvet_device_state{instance="r1", device="b", state="stale"}', values: 0x70}
      - {series: 'gpuvet_device_state{instance="r1", device="b", state="slow"}', values: 1x70}
      - {series: 'gpuvet_device_state{instance="r1", device="c", state="untested"}', values: 1x70}
      - {series: 'gpuvet_device_activity{instance="r1", device="c", activity="paused"}', values: 0x70}
      - {series: 'gpuvet_device_state{instance="r1", device="d", state="untested"}', values: 1x70}
      - {series: 'gpuvet_device_activity{instance="r1", device="d", activity="paused"}', values: 1x70}
      - {series: 'gpuvet_rig_state{instance="r1", state="untested"}', values: 1x70}
      - {series: 'gpuvet_rig_state{instance="empty", state="untested"}', values: 1x70}
    alert_rule_test:
      - eval_time: 20m
        alertname: GpuvetDeviceStale
        exp_alerts:
          - exp_labels: {instance: r1, device: a, state: stale, severity: warning}
            exp_annotations:
              summary: a on r1 is overdue for a test
              description: Its runs have stopped, or it has been busy or paused for over seven days.
              <<: *unnamed
      - eval_time: 20m
        alertname: GpuvetDeviceSlow
        exp_alerts:
          - exp_labels: {instance: r1, device: b, state: slow, severity: warning}
            exp_annotations:
              summary: b on r1 is slow
              description: "`gpuvet status` on the rig says in what. If that is as it should be, run `gpuvet accept --devices`."
              <<: *unnamed
      - {eval_time: 20m, alertname: GpuvetUntested}
      - eval_time: 65m
        alertname: GpuvetUntested
        exp_alerts:
          - exp_labels: {instance: r1, device: c, state: untested, severity: warning}
            exp_annotations:
              summary: c on r1 is untested
              description: &untested_advice "`gpuvet status` on the rig says why; often no OpenCL driver lists the card."
              <<: *unnamed
          - exp_labels: {instance: empty, state: untested, severity: warning}
            exp_annotations: {summary: every GPU on empty is untested, description: *untested_advice, <<: *unnamed}

  - name: a card that was always behind its model; not an outlier, a missing card, or one of only two
    interval: 1m
    input_series:
      - {series: 'gpuvet_device_info{instance="r1", device="a", model="A9", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_device_info{instance="r2", device="a", model="A9", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_device_info{instance="r3", device="a", model="A9", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_device_info{instance="r4", device="behind", model="A9", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_device_info{instance="r4", device="outlier", model="A9", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_device_info{instance="r4", device="gone", model="A9", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_device_info{instance="r5", device="a", model="B1", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_device_info{instance="r5", device="b", model="B1", type="gpu"}', values: 1x70}
      - {series: 'gpuvet_flops{instance="r1", device="a", figure="fp32"}', values: 100x70}
      - {series: 'gpuvet_flops{instance="r2", device="a", figure="fp32"}', values: 101x70}
      - {series: 'gpuvet_flops{instance="r3", device="a", figure="fp32"}', values: 102x70}
      - {series: 'gpuvet_flops{instance="r4", device="behind", figure="fp32"}', values: 85x70}
      - {series: 'gpuvet_flops{instance="r4", device="outlier", figure="fp32"}', values: 80x70}
      - {series: 'gpuvet_flops{instance="r4", device="gone", figure="fp32"}', values: 10x70}
      - {series: 'gpuvet_flops{instance="r5", device="a", figure="fp32"}', values: 10x70}
      - {series: 'gpuvet_flops{instance="r5", device="b", figure="fp32"}', values: 50x70}
      - {series: 'gpuvet_baseline_ratio{instance="r1", device="a", figure="fp32"}', values: 1x70}
      - {series: 'gpuvet_baseline_ratio{instance="r4", device="behind", figure="fp32"}', values: 1x70}
      - {series: 'gpuvet_baseline_ratio{instance="r4", device="outlier", figure="fp32"}', values: 0.8x70}
      - {series: 'gpuvet_baseline_ratio{instance="r4", device="gone", figure="fp32"}', values: 1x70}
      - {series: 'gpuvet_baseline_ratio{instance="r5", device="a", figure="fp32"}', values: 1x70}
      - {series: 'gpuvet_device_missing{instance="r4", device="gone"}', values: 1x70}
    promql_expr_test:
      - expr: gpuvet:speed_over_model_median < 1
        eval_time: 5m
        exp_samples:
          - {labels: 'gpuvet:speed_over_model_median{instance="r4", device="behind", model="A9", figure="fp32"}', value: 0.85}
          - {labels: 'gpuvet:speed_over_model_median{instance="r4", device="outlier", model="A9", figure="fp32"}', value: 0.8}
    alert_rule_test:
      - eval_time: 65m
        alertname: GpuvetSlowerThanItsModel
        exp_alerts:
          - exp_labels: {instance: r4, device: behind, model: A9, severity: warning}
            exp_annotations:
              summary: behind on r4 has 85% of the usual speed of its model, A9
              description: The query gpuvet:speed_over_model_median shows which figure. Check its cooling and power limit.
              card: ""

  - name: a silent rig, but not a restart or another job's target; and a daemon's own problem
    interval: 1m
    input_series:
      - {series: 'up{job="gpuvet", instance="dead"}', values: 1 0x20}
      - {series: 'up{job="gpuvet", instance="rebooted"}', values: 1x7 0 0 0 1x10}
      - {series: 'up{job="node", instance="other"}', values: 0x20}
      - {series: 'gpuvet_daemon_problem{instance="r1", problem="storage_failing"}', values: 1x20}
      - {series: 'gpuvet_daemon_problem{instance="r1", problem="reload_failed"}', values: 0x20}
    alert_rule_test:
      - eval_time: 10m
        alertname: GpuvetRigSilent
        exp_alerts:
          - exp_labels: {job: gpuvet, instance: dead, severity: critical}
            exp_annotations:
              summary: gpuvetd on dead does not answer
              description: Nothing is known of its GPUs. Check the machine, and `systemctl status gpuvet` or its pod.
      - eval_time: 20m
        alertname: GpuvetDaemonProblem
        exp_alerts:
          - exp_labels: {instance: r1, problem: storage_failing, severity: warning}
            exp_annotations:
              summary: "gpuvetd on r1 has a problem: storage_failing"
              description: "`gpuvet status` on the rig describes it."
      - {eval_time: 20m, alertname: GpuvetNoRigs}

  - name: a job without targets
    interval: 1m
    input_series:
      - {series: 'up{job="node", instance="other"}', values: 1x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: GpuvetNoRigs
        exp_alerts:
          - exp_labels: {job: gpuvet, severity: warning}
            exp_annotations:
              summary: Prometheus scrapes no rig
              description: The job gpuvet has no targets, so no other alert of gpuvet can fire.

  - name: wear and heat are told early, and hot cards on three rigs are no driver's bug
    interval: 1m
    input_series:
      - {series: 'gpuvet_device_info{instance="r1", device="a", driver="Acme 2", pci="0000:01:00.0"}', values: 1x40}
      - {series: 'gpuvet_device_info{instance="r2", device="a", driver="Acme 2"}', values: 1x40}
      - {series: 'gpuvet_device_info{instance="r3", device="a", driver="Acme 2"}', values: 1x40}
      - {series: 'gpuvet_device_fault{instance="r1", device="a", check="hardware.throttle", cause="unknown", severity="warning"}', values: 1x40}
      - {series: 'gpuvet_device_fault{instance="r2", device="a", check="hardware.throttle", cause="unknown", severity="warning"}', values: 1x40}
      - {series: 'gpuvet_device_fault{instance="r3", device="a", check="hardware.throttle", cause="unknown", severity="warning"}', values: 1x40}
      - {series: 'gpuvet_remapped{instance="r1", device="a"}', values: 2x20 3x20}
      - {series: 'gpuvet_remapped{instance="r2", device="a"}', values: 2x40}
      - {series: 'gpuvet_temperature_celsius{instance="r1", device="a"}', values: 90x40}
      - {series: 'gpuvet_temperature_limit_celsius{instance="r1", device="a", part="core"}', values: 92x40}
      - {series: 'gpuvet_temperature_celsius{instance="r2", device="a"}', values: 80x40}
      - {series: 'gpuvet_temperature_limit_celsius{instance="r2", device="a", part="core"}', values: 92x40}
    alert_rule_test:
      - {eval_time: 35m, alertname: GpuvetDriverFault}
      - {eval_time: 15m, alertname: GpuvetMemoryWearing}
      - eval_time: 35m
        alertname: GpuvetMemoryWearing
        exp_alerts:
          - exp_labels: {instance: r1, device: a, severity: warning}
            exp_annotations:
              summary: a on r1 has taken more of its memory out of use
              description: A card has few spare rows. Plan to replace it if this goes on.
              card: "0000:01:00.0"
      - eval_time: 35m
        alertname: GpuvetRunningHot
        exp_alerts:
          - exp_labels: {instance: r1, device: a, severity: warning}
            exp_annotations:
              summary: a on r1 is within 3 °C of its limit
              description: Check its fans and airflow.
              card: "0000:01:00.0"
