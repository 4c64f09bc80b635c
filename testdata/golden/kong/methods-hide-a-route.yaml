# profiles: minke kubernetes ingress-nginx
# minke routes methods-hide-a-route.yaml
# minke explain -X POST http://a.test/a methods-hide-a-route.yaml
# minke diff methods-hide-a-route.yaml methods-hide-a-route.yaml --new-profile kubernetes
# minke status methods-hide-a-route.yaml
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: s
spec: {serviceName: s}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: t
spec: {serviceName: t}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: a
spec: {kongServiceName: s, hosts: [a.test], paths: [/a], methods: [GET]}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: b
spec: {kongServiceName: s, hosts: [a.test], paths: [/a], methods: [POST]}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: c
spec: {kongServiceName: t, hosts: [a.test], paths: [/a], methods: [GET, POST]}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: d
spec: {kongServiceName: t, hosts: [a.test], paths: [/a]}
