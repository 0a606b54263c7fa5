{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.podMonitor.labels }}
spec:
  selector:
    matchLabels: {{- include "gpuvet.daemonLabels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      interval: 1m
      # The rules look for this job, and know a rig by its instance. A new pod must not start new series and alerts.
      relabelings:
        - {action: replace, targetLabel: job, replacement: gpuvet}
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_node_name]}
        - {action: labeldrop, regex: pod}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.prometheusRule.labels }}
spec: {{- .Files.Get "gpuvet-rules.yml" | required "gpuvet-rules.yml is missing from the chart" | fromYaml | toYaml | nindent 2 }}
{{- end }}
