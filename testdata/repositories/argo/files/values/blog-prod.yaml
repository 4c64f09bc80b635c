ingress:
  host: blog.prod.example.com
