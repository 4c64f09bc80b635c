# profiles: minke kubernetes ingress-nginx
# minke routes keep-path-and-host.yaml
# minke explain http://a.test/api/x keep-path-and-host.yaml
# minke diff keep-path-and-host.yaml keep-path-and-host.yaml --new-profile kubernetes
# minke status keep-path-and-host.yaml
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
spec: {kongServiceName: s, hosts: [a.test], paths: [/api], stripPath: false, preserveHost: true}
