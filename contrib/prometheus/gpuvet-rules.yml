groups:
  - name: gpuvet
    rules:
      # Each open fault that is not blamed on its card, with the driver that it shows under.
      - record: gpuvet:suspect_fault
        expr: >-
          gpuvet_device_fault{cause!="card", check!~"hardware\\..*"}
          * on (instance, device) group_left (driver) gpuvet_device_info

      # Those that are the driver's: a rig has shown that, or three rigs have them.
      - record: gpuvet:driver_fault
        expr: >-
          gpuvet:suspect_fault{cause=~"driver|compiler"}
          or (
            gpuvet:suspect_fault
            and on (driver, check)
            count by (driver, check) (count by (driver, check, instance) (gpuvet:suspect_fault)) >= 3
          )

      # Each card that needs something done to it, with all that it takes to find the card.
      - record: gpuvet:card_action
        expr: >-
          (gpuvet_device_action{action!~"none|wait"} == 1)
          * on (instance, device) group_left (model, index, pci, serial, slot) gpuvet_device_info

      # The figures that are compared, of the GPUs that are there. A link's speed depends on the host, and is left out.
      - record: gpuvet:speed
        expr: >-
          (gpuvet_bandwidth_bytes_per_second{figure=~"memory_.*"} or gpuvet_flops)
          * on (instance, device) group_left (model) gpuvet_device_info{type!="cpu"}
          unless on (instance, device) gpuvet_device_missing == 1

      # Each over the median of its model, where there are at least three of those.
      - record: gpuvet:speed_over_model_median
        expr: >-
          gpuvet:speed
          / on (model, figure) group_left () (
            quantile by (model, figure) (0.5, gpuvet:speed) and count by (model, figure) (gpuvet:speed) >= 3
          )

      # It names no rig, so it stays the same alert while more and more rigs meet the bug.
      - alert: GpuvetDriverFault
        expr: >-
          count by (driver, check, severity) (
            max by (instance, device, driver, check, severity) (gpuvet:driver_fault)
          )
        for: 5m
        annotations:
          summary: "{{ $labels.check }} goes wrong under {{ $labels.driver }}; devices so far: {{ $value }}"
          description: >-
            The query gpuvet:driver_fault lists them. Change the driver, or make the fault a known defect with
            `gpuvet accept`.

      # Left out is a device whose every fault the alert above covers. The wait lets its diagnosis end.
      - alert: GpuvetDeviceFailing
        expr: >-
          gpuvet_device_health == 1
          and on (instance, device) gpuvet_device_state{state="failing"} == 1
          unless on (instance, device) (
            gpuvet:driver_fault
            unless on (instance, device)
            (gpuvet_device_fault unless on (instance, device, check, cause) gpuvet:driver_fault)
          )
        for: 5m
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is failing"
          description: "`gpuvet status` on the rig shows its incidents and their likely cause."
          # These two are no labels, so that the alert stays the same one when they change.
          action: &action >-
            {{ range printf "gpuvet_device_action{instance=%q, device=%q} == 1" $labels.instance $labels.device | query -}}
            {{ .Labels.action }}{{ end }}
          card: &card >-
            {{ range printf "gpuvet_device_info{instance=%q, device=%q}" $labels.instance $labels.device | query -}}
            {{ with .Labels.index }}GPU {{ . }}, {{ end }}{{ .Labels.pci -}}
            {{ with .Labels.serial }}, serial {{ . }}{{ end }}{{ end }}

      - alert: GpuvetDeviceMissing
        expr: gpuvet_device_missing == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is missing"
          description: "No driver lists it any more. If it is gone for good, run `gpuvet forget`."
          action: *action
          card: *card

      - alert: GpuvetTooFewGpus
        expr: gpuvet_expected_gpus - gpuvet_gpus > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} has never seen {{ $value }} of its expected GPUs"
          description: "Check the cards' seating and power, or the setting expected_gpus."

      - alert: GpuvetDeviceStale
        expr: gpuvet_device_state{state="stale"} == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is overdue for a test"
          description: "Its runs have stopped, or it has been busy or paused for over seven days."
          action: *action
          card: *card

      # A job may keep a new device from its first run; that is no fault.
      - alert: GpuvetUntested
        expr: >-
          gpuvet_device_state{state="untested"} == 1
          unless on (instance, device) gpuvet_device_activity{activity=~"busy|paused"} == 1
          or (gpuvet_rig_state{state="untested"} == 1 unless on (instance) gpuvet_device_info)
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: '{{ or $labels.device "every GPU" }} on {{ $labels.instance }} is untested'
          description: "`gpuvet status` on the rig says why; often no OpenCL driver lists the card."
          action: *action
          card: *card

      - alert: GpuvetDeviceSlow
        expr: gpuvet_device_state{state="slow"} == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is slow"
          description: "`gpuvet status` on the rig says in what. If that is as it should be, run `gpuvet accept --devices`."
          action: *action
          card: *card

      # This finds a card that was slow from the start. Its baseline, a median of five runs, must be as far behind as
      # its latest figure, so that one outlier is no alert.
      - alert: GpuvetSlowerThanItsModel
        expr: >-
          min by (instance, device, model) (
            gpuvet:speed_over_model_median < 0.9
            and on (instance, device, figure)
            gpuvet:speed_over_model_median / on (instance, device, figure) gpuvet_baseline_ratio < 0.9
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.device }} on {{ $labels.instance }} has {{ $value | humanizePercentage }} of the usual speed of
            its model, {{ $labels.model }}
          description: "The query gpuvet:speed_over_model_median shows which figure. Check its cooling and power limit."
          card: *card

      # The daemon opens an incident for each of the next two once it is serious. These tell of it before that.
      - alert: GpuvetMemoryWearing
        expr: delta(gpuvet_remapped[1d]) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} has taken more of its memory out of use"
          description: "A card has few spare rows. Plan to replace it if this goes on."
          card: *card

      - alert: GpuvetRunningHot
        expr: >-
          gpuvet_temperature_celsius
          >= on (instance, device) gpuvet_temperature_limit_celsius{part="core"} - 3
          unless on (instance, device) gpuvet_device_missing == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is within 3 °C of its limit"
          description: "Check its fans and airflow."
          card: *card

      - alert: GpuvetRigSilent
        expr: up{job="gpuvet"} == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "gpuvetd on {{ $labels.instance }} does not answer"
          description: "Nothing is known of its GPUs. Check the machine, and `systemctl status gpuvet` or its pod."

      - alert: GpuvetNoRigs
        expr: absent(up{job="gpuvet"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Prometheus scrapes no rig"
          description: "The job gpuvet has no targets, so no other alert of gpuvet can fire."

      - alert: GpuvetRecordsLost
        expr: gpuvet_lost_records == 1
        labels:
          severity: warning
        annotations:
          summary: "gpuvetd on {{ $labels.instance }} has lost its records"
          description: "A card that was failing may now look healthy. Check the rig, and then run `gpuvet acknowledge`."

      - alert: GpuvetDaemonProblem
        expr: gpuvet_daemon_problem > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "gpuvetd on {{ $labels.instance }} has a problem: {{ $labels.problem }}"
          description: "`gpuvet status` on the rig describes it."
