{{- with .Values.qualify }}
{{- if .node }}
apiVersion: batch/v1
kind: Job
metadata:
  generateName: {{ $.Release.Name }}-qualify-
  namespace: {{ $.Release.Namespace | quote }}
spec:
  # A card that fails must not get a second chance.
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      # Past the scheduler, since the node is likely to be cordoned or tainted.
      nodeName: {{ quote .node }}
      tolerations:
        - operator: Exists
      hostNetwork: true
      automountServiceAccountToken: false
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      containers:
        - name: qualify
          image: {{ include "gpuvet.image" $ }}
          args:
            - gpuvet
            - qualify
            - --url={{ include "gpuvet.url" $ }}
            - --token-file=/var/run/gpuvet-token
            - --output=/tmp
            - {{ print "--duration=" .duration | quote }}
            {{- with .note }}
            # Kubernetes reads $$ as $, and would take $(NAME) for a variable.
            - {{ print "--note=" . | replace "$" "$$" | toJson }}
            {{- end }}
            {{- range .args }}
            - {{ toJson . }}
            {{- end }}
          # The daemon's user, which can read its token.
          securityContext:
            runAsUser: 9477
            runAsGroup: 9477
            {{- include "gpuvet.clientRights" $ | nindent 12 }}
          volumeMounts:
            - {name: token, mountPath: /var/run/gpuvet-token, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: token
          hostPath: {path: {{ print $.Values.stateDir "/token" | quote }}, type: File}
        - name: tmp
          emptyDir: {}
{{- end }}
{{- end }}
