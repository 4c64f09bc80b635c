# profiles: minke kubernetes ingress-nginx
# minke routes methods.yaml
# minke explain http://a.test/a methods.yaml
# minke explain -X POST http://a.test/a methods.yaml
# minke diff methods.yaml methods.yaml --new-profile kubernetes
# minke status methods.yaml
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: s
spec: {serviceName: s}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: r
spec: {kongServiceName: s, hosts: [a.test], paths: [/a], methods: [POST, PUT]}
