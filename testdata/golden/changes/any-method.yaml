# profiles: minke kubernetes ingress-nginx
# minke routes any-method.yaml
# minke diff any-method.yaml any-method.new.yaml
# minke status any-method.yaml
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
spec: {kongServiceName: s, hosts: [a.test], paths: [/a], methods: [GET]}
