image:
  tag: v1
ingress:
  host: blog.example.com
  path: /
