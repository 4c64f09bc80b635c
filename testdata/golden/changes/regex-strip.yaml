# profiles: minke kubernetes ingress-nginx
# minke routes regex-strip.yaml
# minke diff regex-strip.yaml regex-strip.new.yaml
# minke status regex-strip.yaml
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
spec: {kongServiceName: s, hosts: [a.test], paths: [/a+]}
