# profiles: minke kubernetes ingress-nginx
# minke routes https-only.yaml
# minke diff https-only.yaml https-only.new.yaml
# minke status https-only.yaml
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
spec: {kongServiceName: s, hosts: [a.test], paths: [/a]}
