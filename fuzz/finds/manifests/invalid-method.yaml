apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata: {name: s}
spec: {serviceName: api, path: /base, retries: 2, readTimeout: 100}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata: {name: r}
spec:
  kongServiceName: s
  hosts: [a.test, "*.b.test", "c.*"]
  paths: [/plain, '/re/\d+']
  methods: ["A,B", ""]
  protocols: [http]
  stripPath: true
  preserveHost: false
