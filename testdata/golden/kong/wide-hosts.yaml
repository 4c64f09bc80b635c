# profiles: minke kubernetes ingress-nginx
# minke routes wide-hosts.yaml
# minke explain http://x.y.test/ wide-hosts.yaml
# minke explain http://a.b.c/ wide-hosts.yaml
# minke diff wide-hosts.yaml wide-hosts.yaml --new-profile kubernetes
# minke status wide-hosts.yaml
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
spec: {kongServiceName: s, hosts: ["*.test", "a.*"], paths: [/]}
