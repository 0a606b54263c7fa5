{{- if .Values.admissionPolicy }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "gpuvet.clusterName" . }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes, nodes/status]}
  matchConditions:
    - name: is-gpuvet
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ .Release.Name }}'
  variables:
    - name: before
      expression: dyn(oldObject)
    - name: after
      expression: dyn(object)
  validations:
    - message: gpuvet may change only the node that its pod runs on
      reason: Forbidden
      expression: object.metadata.name in request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([])
    - message: gpuvet may change only a node's taints and conditions
      reason: Forbidden
      expression: >-
        ['metadata', 'spec', 'status'].all(part, [variables.before, variables.after].all(node, node[part].all(key,
          key in ['managedFields', 'taints', 'conditions'] || variables.before[part][?key] == variables.after[part][?key])))
    - message: gpuvet may change only its own taint
      reason: Forbidden
      expression: >-
        variables.before.spec.?taints.orValue([]).filter(each, each.key != 'gpuvet/unhealthy' || each.effect != 'NoSchedule')
        == variables.after.spec.?taints.orValue([]).filter(each, each.key != 'gpuvet/unhealthy' || each.effect != 'NoSchedule')
    - message: gpuvet may change only its own condition
      reason: Forbidden
      expression: >-
        variables.before.status.?conditions.orValue([]).filter(each, each.type != 'GpuvetHealthy')
        == variables.after.status.?conditions.orValue([]).filter(each, each.type != 'GpuvetHealthy')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "gpuvet.clusterName" . }}
spec:
  policyName: {{ include "gpuvet.clusterName" . }}
  validationActions: [Deny]
{{- end }}
