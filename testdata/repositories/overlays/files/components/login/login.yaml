apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: login
spec:
  rules:
    - host: login.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: login
                port:
                  number: 80
---
apiVersion: v1
kind: Service
metadata:
  name: login
spec:
  ports:
    - port: 80
