# profiles: minke kubernetes ingress-nginx
# minke routes tcp.yaml
# minke explain http://a.test/ tcp.yaml
# minke diff tcp.yaml tcp.yaml --new-profile kubernetes
# minke status tcp.yaml
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata:
  name: p
spec: {type: network, port: 5432, service: {name: db, port: 5432}}
