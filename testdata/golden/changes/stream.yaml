# profiles: minke kubernetes ingress-nginx
# minke routes stream.yaml
# minke diff stream.yaml stream.new.yaml
# minke status stream.yaml
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata:
  name: p
spec: {type: network, port: 5432, service: {name: db, port: 5432}}
