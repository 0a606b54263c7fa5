{{- define "gpuvet.image" -}}
{{ required "set image to the one that you built from contrib/container/Containerfile" .Values.image | quote }}
{{- end }}

{{- define "gpuvet.daemonLabels" -}}
app.kubernetes.io/name: gpuvet
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: daemon
{{- end }}

{{/* For what stands outside the release's namespace. */}}
{{- define "gpuvet.clusterName" -}}
{{ .Release.Name }}.{{ .Release.Namespace }}
{{- end }}

{{- define "gpuvet.url" -}}
http://127.0.0.1:{{ int .Values.port }}
{{- end }}

{{/* The security context of a container that only makes requests. */}}
{{- define "gpuvet.clientRights" -}}
runAsNonRoot: true
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}
