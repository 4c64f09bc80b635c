# profiles: minke kubernetes ingress-nginx
# minke routes service-path.yaml
# minke explain http://a.test/api service-path.yaml
# minke explain http://a.test/api/x service-path.yaml
# minke diff service-path.yaml service-path.yaml --new-profile kubernetes
# minke status service-path.yaml
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: s
spec: {serviceName: s, path: /base/}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: r
spec: {kongServiceName: s, hosts: [a.test], paths: [/api]}
