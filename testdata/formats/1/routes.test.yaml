cases:
  - name: shop/tenants /login
    url: http://other.example.com/login
    expect:
      backend: shop/web:80
      upstream:
        path: /login
  - name: shop/orders /orders
    url: http://api.invalid/orders
    method: "POST"
    expect:
      backend: shop/api:80
      upstream:
        host: "api"
        path: /v2
  - name: shop/api /api
    url: http://shop.example.com/api
    expect:
      backend: shop/api:8000
      upstream:
        path: /api
  - name: "shop/storefront /products/[0-9]+/reviews"
    url: http://shop.example.com/products/1/reviews
    expect:
      backend: shop/reviews:80
      upstream:
        path: /products/1/reviews
  - name: shop/storefront default backend
    url: http://shop.example.com/
    expect:
      backend: shop/web:80
      upstream:
        path: /
