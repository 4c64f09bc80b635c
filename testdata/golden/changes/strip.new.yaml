apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: s
spec: {serviceName: s, path: /a}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: r
spec: {kongServiceName: s, hosts: [a.test], paths: [/a]}
