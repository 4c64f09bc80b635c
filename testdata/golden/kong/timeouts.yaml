# profiles: minke kubernetes ingress-nginx
# minke routes timeouts.yaml
# minke explain http://a.test/a timeouts.yaml
# minke diff timeouts.yaml timeouts.yaml --new-profile kubernetes
# minke status timeouts.yaml
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: s
spec: {serviceName: s, retries: 1, readTimeout: 500}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: r
spec: {kongServiceName: s, hosts: [a.test], paths: [/a]}
