# More floating regexes than one automaton holds, so the artifact has a prefilter.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: storefront, namespace: shop}
spec:
  ingressClassName: public
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: '/.*/[0-9]+/reviews$'
            pathType: ImplementationSpecific
            backend: {service: {name: reviews, port: {number: 80}}}
          - path: '/.*/cart/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/search/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/users/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/orders/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/media/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/admin/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/billing/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/docs/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/feed/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/stock/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/prices/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/returns/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/stores/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/.*/offers/.*\.json$'
            pathType: ImplementationSpecific
            backend: {service: {name: api, port: {number: 80}}}
          - path: '/'
            pathType: Prefix
            backend: {service: {name: web, port: {number: 80}}}
