apiVersion: apps/v1
kind: Deployment
metadata:
  name: minke
  namespace: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  # Each apply returns to this number. Remove it to leave the count to the autoscaler.
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      app.kubernetes.io/name: minke
  template:
    metadata:
      labels:
        app.kubernetes.io/name: minke
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # More than --shutdown-delay and --drain-timeout together.
      terminationGracePeriodSeconds: 60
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
          matchLabels:
            app.kubernetes.io/name: minke
      containers:
      - name: serve
        image: your-registry.invalid/minke-serve
        command: [minke-serve]
        args:
        - /run/minke/routes/routes.minke
        - --listen=:8080
        - --listen-tls=:8443
        - --tls-dir=/run/minke/tls
        - --admin=0.0.0.0:9901  # [::]:9901 where pods have only IPv6.
        - --workers=2
        # A cloud balancer may take 20 s to notice that the pod is going.
        - --shutdown-delay=30s
        - --drain-timeout=25s
        ports:
        - {name: http, containerPort: 8080}
        - {name: https, containerPort: 8443}
        - {name: admin, containerPort: 9901}
        # Not /readyz, which fails at SIGTERM. kube-proxy hands a terminating pod the balancer's
        # last connections only while this probe passes. Deletion alone takes it out of the Service.
        readinessProbe:
          httpGet: {path: /livez, port: admin}
          periodSeconds: 2
        livenessProbe:
          httpGet: {path: /livez, port: admin}
          timeoutSeconds: 5
        resources:
          requests: {cpu: 500m, memory: 128Mi}
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: routes, mountPath: /run/minke/routes, readOnly: true}
        - {name: tls, mountPath: /run/minke/tls, readOnly: true}
      volumes:
      - name: routes
        configMap: {name: minke-routes}
      - name: tls
        projected:
          # One for each Secret that the routes name, copied into this namespace:
          # - secret:
          #     name: shop-tls
          #     items:
          #     - {key: tls.crt, path: shop/shop-tls/tls.crt}
          #     - {key: tls.key, path: shop/shop-tls/tls.key}
          sources: []
