# profiles: minke kubernetes ingress-nginx
# minke routes longest-first.yaml
# minke explain http://a.test/a/b longest-first.yaml
# minke diff longest-first.yaml longest-first.yaml --new-profile kubernetes
# minke status longest-first.yaml
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: s
spec: {serviceName: s}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: a
spec: {kongServiceName: s, hosts: [a.test], paths: [/a]}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: b
spec: {kongServiceName: s, hosts: [a.test], paths: [/a/b]}
