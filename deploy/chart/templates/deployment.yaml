apiVersion: apps/v1
kind: Deployment
metadata: {{- include "minke.metadata" . | nindent 2 }}
spec:
  {{- if not (kindIs "invalid" .Values.replicas) }}
  replicas: {{ int .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: { {{- include "minke.labels" . -}} }
  template:
    metadata:
      labels: {{- include "minke.labels" . | nindent 8 }}
        {{- with .Values.pod.labels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with .Values.pod.annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.serve.shutdownDelaySeconds .Values.serve.drainTimeoutSeconds 5 }}
      {{- range $field, $value := omit .Values.pod "labels" "annotations" }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
      {{- range . }}
      - name: {{ quote . }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: { {{- include "minke.labels" . -}} }
      # A sidecar: serve starts once there is an artifact, and sync outlives serve's drain.
      initContainers:
      - name: sync
        restartPolicy: Always
        image: {{ include "minke.image" . }}
        command: [minke, sync]
        args:
        - --output=/run/minke/routes/routes.minke
        - --tls-dir=/run/minke/tls
        {{- if eq .Values.mode "gateway" }}
        - --parent=$(NAMESPACE)/{{ include "minke.gatewayName" . }}
        - --publish-service=$(NAMESPACE)/{{ .Release.Name }}
        {{- else }}
        - --publish-service={{ .Release.Namespace }}/{{ .Release.Name }}
        {{- if ne .Values.ingressClass.name "minke" }}
        - --class={{ .Values.ingressClass.name }}
        {{- end }}
        {{- end }}
        {{- range .Values.sync.extraArgs }}
        - {{ toJson . }}
        {{- end }}
        env:
        {{- if eq .Values.mode "gateway" }}
        - name: NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        {{- end }}
        # For the caches of minke and of kubectl.
        - {name: HOME, value: /var/cache/minke}
        # For the socket of kubectl proxy. No other container may mount it.
        - {name: TMPDIR, value: /var/cache/minke}
        startupProbe:
          exec:
            command: [test, -s, /run/minke/routes/routes.minke]
          periodSeconds: 1
          timeoutSeconds: 5
          failureThreshold: 600
        resources: {{ toJson .Values.sync.resources }}
        securityContext: {{- include "minke.containerSecurity" . | nindent 10 }}
        volumeMounts:
        - {name: routes, mountPath: /run/minke/routes}
        - {name: tls, mountPath: /run/minke/tls}
        - {name: cache, mountPath: /var/cache/minke}
        - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
      containers:
      - name: serve
        image: {{ include "minke.image" . }}
        command: [minke-serve]
        args:
        - /run/minke/routes/routes.minke
        - --listen=:8080
        - --listen-tls=:8443
        - --tls-dir=/run/minke/tls
        - --admin={{ .Values.serve.adminHost }}:9901
        - --workers={{ int .Values.serve.workers }}
        - --shutdown-delay={{ int .Values.serve.shutdownDelaySeconds }}s
        - --drain-timeout={{ int .Values.serve.drainTimeoutSeconds }}s
        {{- range $port, $target := include "minke.extraPorts" . | fromJson }}
        {{- if ne $port $target }}
        - --bind={{ $port }}=:{{ $target }}
        {{- end }}
        {{- end }}
        {{- range .Values.serve.extraArgs }}
        - {{ toJson . }}
        {{- end }}
        ports:
        - {name: http, containerPort: 8080}
        - {name: https, containerPort: 8443}
        - {name: admin, containerPort: 9901}
        # Not /readyz, which fails at SIGTERM. kube-proxy hands a terminating pod the balancer's
        # last connections only while this probe passes.
        readinessProbe:
          httpGet: {path: /livez, port: admin}
          periodSeconds: 2
        livenessProbe:
          httpGet: {path: /livez, port: admin}
          timeoutSeconds: 5
        resources: {{ toJson .Values.serve.resources }}
        securityContext: {{- include "minke.containerSecurity" . | nindent 10 }}
        volumeMounts:
        - {name: routes, mountPath: /run/minke/routes, readOnly: true}
        - {name: tls, mountPath: /run/minke/tls, readOnly: true}
      volumes:
      - name: routes
        emptyDir: {medium: Memory}
      - name: tls
        emptyDir: {medium: Memory}
      - name: cache
        emptyDir: {}
      - name: token
        projected:
          sources:
          - serviceAccountToken: {path: token}
          - configMap:
              name: kube-root-ca.crt
              items: [{key: ca.crt, path: ca.crt}]
          - downwardAPI:
              items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]
