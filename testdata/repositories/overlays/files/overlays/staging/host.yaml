- op: replace
  path: /spec/rules/0/host
  value: staging.example.com
