# profiles: minke kubernetes ingress-nginx
# minke routes strip.yaml
# minke explain http://a.test/api/x strip.yaml
# minke explain http://a.test/apix strip.yaml
# minke explain http://a.test/api../x strip.yaml
# minke diff strip.yaml strip.yaml --new-profile kubernetes
# minke status strip.yaml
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
spec: {kongServiceName: s, hosts: [a.test], paths: [/api]}
