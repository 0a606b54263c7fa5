{{- $address := .Values.address | default (ternary "0.0.0.0" "127.0.0.1" .Values.podMonitor.enabled) }}
{{- if and .Values.podMonitor.enabled (eq $address "127.0.0.1") }}
{{- fail "Prometheus cannot reach a daemon at 127.0.0.1; leave address empty, or turn podMonitor off" }}
{{- end }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gpuvet.daemonLabels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "gpuvet.daemonLabels" . | nindent 6 }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels: {{- include "gpuvet.daemonLabels" . | nindent 8 }}
      annotations:
        kubectl.kubernetes.io/default-container: daemon
        # A new configuration replaces the pods.
        checksum/config: {{ sha256sum .Values.config | quote }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      # Only the reporter gets the token, and not the container that loads drivers.
      automountServiceAccountToken: false
      # Records then bear the node's name, and the Job reaches this daemon over loopback.
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      hostPID: {{ .Values.hostPID }}
      {{- with .Values.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      priorityClassName: {{ quote .Values.priorityClassName }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations:
        - {key: gpuvet/unhealthy, operator: Exists}
        {{- range .Values.tolerations }}
        - {{ toJson . }}
        {{- end }}
      containers:
        - name: daemon
          image: {{ include "gpuvet.image" . }}
          args:
            - gpuvetd
            - --config=/etc/gpuvet/gpuvet.ini
            - --state-dir=/var/lib/gpuvet
            - "--listen={{ $address }}:{{ int .Values.port }}"
          env:
            # NVIDIA's runtime then passes every card in, and the pod claims none of them.
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            # For `kubectl exec`.
            - {name: GPUVET_URL, value: {{ include "gpuvet.url" . | quote }}}
            {{- if not .Values.privileged }}
            - {name: GPUVET_KERNEL_LOG, value: /dev/null}
            {{- end }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          # The image's entry point uses these rights to start the daemon as the user gpuvet.
          securityContext:
            runAsUser: 0
            runAsGroup: 9477
            readOnlyRootFilesystem: true
            {{- if .Values.privileged }}
            privileged: true
            {{- else }}
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL], add: [CHOWN, SETUID, SETGID, SETPCAP, KILL]}
            {{- end }}
          ports:
            - {name: http, containerPort: {{ int .Values.port }}}
          # This route answers 200 whatever the verdict. A start may have to migrate years of history.
          startupProbe:
            httpGet: {host: 127.0.0.1, port: http, path: /api/v1/status}
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {host: 127.0.0.1, port: http, path: /api/v1/status}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          volumeMounts:
            - {name: state, mountPath: /var/lib/gpuvet}
            - {name: config, mountPath: /etc/gpuvet/gpuvet.ini, subPath: gpuvet.ini}
            - {name: tmp, mountPath: /tmp}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
        - name: reporter
          image: {{ include "gpuvet.image" . }}
          args:
            - gpuvet
            - kubernetes
            - --node=$(NODE_NAME)
            - --url={{ include "gpuvet.url" . }}
            - --account-dir=/var/run/account
            - {{ print "--interval=" .Values.reportInterval | quote }}
            {{- if .Values.taint }}
            - --taint
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          # Not the daemon's user, which could otherwise read the token through /proc.
          securityContext:
            runAsUser: 65534
            runAsGroup: 65534
            {{- include "gpuvet.clientRights" . | nindent 12 }}
          resources:
            requests: {cpu: 5m, memory: 32Mi}
          volumeMounts:
            - {name: account, mountPath: /var/run/account, readOnly: true}
      volumes:
        - name: state
          hostPath: {path: {{ quote .Values.stateDir }}, type: DirectoryOrCreate}
        - name: config
          configMap: {name: {{ .Release.Name | quote }}}
        - name: tmp
          emptyDir: {}
        - name: account
          projected:
            sources:
              - serviceAccountToken: {path: token}
              - configMap:
                  name: kube-root-ca.crt
                  items: [{key: ca.crt, path: ca.crt}]
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
