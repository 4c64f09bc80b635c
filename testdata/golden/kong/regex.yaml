# profiles: minke kubernetes ingress-nginx
# minke routes regex.yaml
# minke explain http://a.test/v1 regex.yaml
# minke explain http://a.test/v22/x regex.yaml
# minke diff regex.yaml regex.yaml --new-profile kubernetes
# minke status regex.yaml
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
spec: {kongServiceName: s, hosts: [a.test], paths: ['/v\d+', /v1]}
