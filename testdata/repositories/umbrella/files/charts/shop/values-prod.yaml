web:
  ingress:
    host: www.example.com
