# profiles: minke kubernetes ingress-nginx
# minke routes path-map.yaml
# minke explain http://a.test/cart path-map.yaml
# minke explain http://a.test/v1 path-map.yaml
# minke diff path-map.yaml path-map.yaml --new-profile kubernetes
# minke status path-map.yaml
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata:
  name: p
spec: {type: l7, pathMap: {a.test: [{url: /cart/*, service: {name: cart, port: 80}}, {url: /v., service: {name: v, port: 80}}]}}
