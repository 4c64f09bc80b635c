apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-search
spec:
  ports:
    - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  selector:
    matchLabels: {app: search}
  template:
    metadata:
      labels: {app: search}
    spec:
      containers:
        - name: main
          image: search:{{ .Values.image.tag }}
