cases:
  - name: shop/shop /old
    url: http://shop.example.com/old
    expect:
      status: 301
      location: https://shop.example.com/new
  - name: shop/shop /products/[0-9]+/reviews
    url: http://shop.example.com/products/1/reviews
    expect:
      backend: shop/reviews:80
      upstream:
        path: /products/1/reviews
  - name: shop/shop /closed
    url: http://shop.example.com/closed
    expect:
      status: 500
  - name: shop/shop /api
    url: http://shop.example.com/api?id=1
    method: POST
    headers:
      x-beta: "1"
    expect:
      backend: shop/api:443
      upstream:
        host: api.internal
        path: /v2
        query: id=1
        headers:
          x-edge: shop
          x-user: ~
      response_headers:
        vary: Origin
      shares:
        shop/api:443: 9
        shop/next:80: 1
  - name: shop/shop /old
    url: https://shop.example.com/old
    expect:
      status: 301
      location: https://shop.example.com/new
  - name: shop/shop /products/[0-9]+/reviews
    url: https://shop.example.com/products/1/reviews
    expect:
      backend: shop/reviews:80
      upstream:
        path: /products/1/reviews
  - name: shop/shop /closed
    url: https://shop.example.com/closed
    expect:
      status: 500
  - name: shop/shop /api
    url: https://shop.example.com/api?id=1
    method: POST
    headers:
      x-beta: "1"
    expect:
      backend: shop/api:443
      upstream:
        host: api.internal
        path: /v2
        query: id=1
        headers:
          x-edge: shop
          x-user: ~
      response_headers:
        vary: Origin
      shares:
        shop/api:443: 9
        shop/next:80: 1
