apiVersion: v2
name: shop
version: 1.0.0
dependencies:
  - name: web
    version: 1.0.0
    repository: file://../web
  - name: search
    version: 1.0.0
    repository: CHART_SERVER
