apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: mail
spec:
  rules:
    - host: mail.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: mail
                port:
                  number: 80
---
apiVersion: v1
kind: Service
metadata:
  name: mail
spec:
  ports:
    - port: 80
