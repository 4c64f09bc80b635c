minke-test(1)

# NAME

minke-test - check a team's own expectations of its routes

# SYNOPSIS

*minke test* _CASES_ [_INPUT_...] [_OPTIONS_]

*minke test* _CASES_ *--against* _ADDR_ [_OPTIONS_]

*minke test* *--generate* [_INPUT_...] [_OPTIONS_]

# DESCRIPTION

Checks a file of requests and their expected outcomes against the table, without
traffic. A failed case comes with its explanation, and the routes that no case
covers are listed. A file looks like this:

```
cases:
  - url: https://shop.example.com/api/orders
    method: POST
    expect: {backend: shop/api:8000}
  - url: http://example.org/
    expect: {status: 502}
```

Under *expect*, only the keys given are checked: *backend*, *status*,
*upstream*, *object*, *path*, *location*, *response_headers*, *shares* and
*canary*. A case may also give its request *headers* and an *sni*.

# OPTIONS

_CASES_
	A YAML file of requests and what to expect. Leave it out with
	\--generate.

_INPUT..._
	Files, folders, - for standard input, or one artifact.

*--format* _text|json|junit_
	The form of the report (default: text).

*--require-coverage*
	Also fail if a reachable route has no case.

*--generate*
	Print a case for each reachable route, and test nothing.

*--against* _ADDR_
	Send the cases to a running gateway of any make, and check the status,
	Location and response headers. _HOST_ takes each case on its own port,
	_HOST:PORT_ takes those over http, and _https://HOST:PORT_ those over https.
	Repeatable.

*--ca-file* _FILE_
	Trust these authorities, and not the system's.

*--insecure*
	Take any certificate.

*--unsafe-methods*
	Also send methods other than GET, HEAD and OPTIONS.

*--timeout* _DURATION_
	How long to wait for each answer (default: 10s).

*-h*, *--help*
	Show this help.

## Common options

*minke*(1) describes *--default-namespace*, *--exclude*, *--allow-empty*,
*--env*, *--var*, *--fetch*, *--no-render*, *--render-timeout*, *--onto*,
*--cluster*, *--context*, *--kubeconfig*, *--no-secrets*, *--no-gateway-api*,
*--class*,
*--all-classes*, *--namespace*, *--selector*, *--parent*, *--claim*,
*--profile*, *--controller*, *--backend*, *--endpoints*, *--cluster-domain*,
*--host-owner*, *--ignore-annotation*, *--controller-config*, *--skip-invalid*,
*--allow-cross-namespace*, *--config*, *--no-config*.

# EXIT STATUS

0 if all is well. 1 if a case fails, or the manifests have an error. 2 for wrong
usage, or an input that is unreadable or empty.

# EXAMPLES

```
minke test --generate k8s/ > routes.test.yaml
minke test routes.test.yaml k8s/
minke test routes.test.yaml --against 127.0.0.1:8080
minke test routes.test.yaml routes.minke --require-coverage --format junit
```

# SEE ALSO

*minke*(1), *minke-explain*(1), *minke-diff*(1)
