image:
  tag: v1
ingress:
  host: web.example.com
  path: /
