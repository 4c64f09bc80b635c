# Valid for Kubernetes, and never reached: shop/api comes first, and its /api takes these requests.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: invoices
  namespace: billing
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /api/billing
            pathType: Prefix
            backend:
              service: {name: invoices, port: {number: 80}}
