image:
  tag: v1
ingress:
  host: search.example.com
