ingress:
  host: blog.staging.example.com
