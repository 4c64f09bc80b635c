# profiles: minke kubernetes ingress-nginx
# minke routes termination.yaml
# minke explain https://a.test/ termination.yaml
# minke diff termination.yaml termination.yaml --new-profile kubernetes
# minke status termination.yaml
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata:
  name: p
spec: {type: network, host: a.test, tlsMode: Termination, secret: db, service: {name: db, port: 5432}}
