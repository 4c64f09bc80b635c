apiVersion: apps/v1
kind: Deployment
metadata:
  name: minke
  namespace: minke
spec:
  template:
    spec:
      initContainers:
      - name: sync
        args:
        - --output=/run/minke/routes/routes.minke
        - --tls-dir=/run/minke/tls
        - --parent=$(NAMESPACE)/minke
        - --publish-service=$(NAMESPACE)/minke
        env:
        - name: NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
