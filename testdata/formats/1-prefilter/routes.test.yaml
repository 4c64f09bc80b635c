cases:
  - name: shop/storefront /.*/[0-9]+/reviews$
    url: http://shop.example.com/x/1/reviews
    expect:
      backend: shop/reviews:80
      upstream:
        path: /x/1/reviews
  - name: shop/storefront /.*/cart/.*\.json$
    url: http://shop.example.com/x/cart/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/cart/.json
  - name: shop/storefront /.*/search/.*\.json$
    url: http://shop.example.com/x/search/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/search/.json
  - name: shop/storefront /.*/users/.*\.json$
    url: http://shop.example.com/x/users/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/users/.json
  - name: shop/storefront /.*/orders/.*\.json$
    url: http://shop.example.com/x/orders/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/orders/.json
  - name: shop/storefront /.*/media/.*\.json$
    url: http://shop.example.com/x/media/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/media/.json
  - name: shop/storefront /.*/admin/.*\.json$
    url: http://shop.example.com/x/admin/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/admin/.json
  - name: shop/storefront /.*/billing/.*\.json$
    url: http://shop.example.com/x/billing/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/billing/.json
  - name: shop/storefront /.*/docs/.*\.json$
    url: http://shop.example.com/x/docs/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/docs/.json
  - name: shop/storefront /.*/feed/.*\.json$
    url: http://shop.example.com/x/feed/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/feed/.json
  - name: shop/storefront /.*/stock/.*\.json$
    url: http://shop.example.com/x/stock/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/stock/.json
  - name: shop/storefront /.*/prices/.*\.json$
    url: http://shop.example.com/x/prices/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/prices/.json
  - name: shop/storefront /.*/returns/.*\.json$
    url: http://shop.example.com/x/returns/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/returns/.json
  - name: shop/storefront /.*/stores/.*\.json$
    url: http://shop.example.com/x/stores/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/stores/.json
  - name: shop/storefront /.*/offers/.*\.json$
    url: http://shop.example.com/x/offers/.json
    expect:
      backend: shop/api:80
      upstream:
        path: /x/offers/.json
  - name: shop/storefront /
    url: http://shop.example.com/
    expect:
      backend: shop/web:80
      upstream:
        path: /
