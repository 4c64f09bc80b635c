web:
  image:
    tag: v1
search:
  ingress:
    path: /find
