apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-blog
spec:
  ports:
    - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: blog
spec:
  selector:
    matchLabels: {app: blog}
  template:
    metadata:
      labels: {app: blog}
    spec:
      containers:
        - name: main
          image: blog:{{ .Values.image.tag }}
