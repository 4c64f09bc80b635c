web:
  ingress:
    host: staging.example.com
