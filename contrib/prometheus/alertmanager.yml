# Works as it is, once the receiver leads somewhere. In an existing configuration, add the route below `routes`.
route:
  receiver: gpu-admins
  routes:
    - matchers: ['alertname =~ "Gpuvet.*"']
      receiver: gpu-admins
      # Never by rig: a switch that fails, or a driver that will not load, is one message for all that it hits.
      # Only GpuvetDriverFault has a driver, so all the checks that one driver spoils are one message too.
      group_by: [alertname, driver]
      # Long enough for the diagnoses of those checks to end.
      group_wait: 2m
      group_interval: 30m
      repeat_interval: 1d

receivers:
  - name: gpu-admins
    # webhook_configs:
    #   - url: http://127.0.0.1:5001/
