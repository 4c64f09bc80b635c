apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: status
  annotations:
    example.com/note: costs $${PRICE}
spec:
  rules:
    - host: ${NAME:=status}.${REGION}.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: status
                port:
                  number: 80
---
apiVersion: v1
kind: Service
metadata:
  name: status
spec:
  ports:
    - port: 80
