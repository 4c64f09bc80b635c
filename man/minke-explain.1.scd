minke-explain(1)

# NAME

minke-explain - say where one request goes, and why

# SYNOPSIS

*minke explain* _URL_ [_INPUT_...] [_OPTIONS_]

# DESCRIPTION

Shows what the gateway would do with a request for _URL_: the route that wins,
every other route of the host's sets, the place where each is written, and what
puts the winner first. It sends no request to that URL.

Under Gateway API the URL's scheme and port choose the listener. The answer also
names the routes that did not attach, what filters do, and each backend's share.

# OPTIONS

_URL_
	The request, such as https://shop.example.com/cart.

_INPUT..._
	Files, folders, - for standard input, or one artifact.

*-X*, *--method* _METHOD_
	The request's method (default: GET).

*-H*, *--header* _HEADER_
	A header of the request, as 'Name: value'. It may be repeated.

*--sni* _NAME_
	The TLS server name, if it is not the URL's host.

*--format* _text|json_
	The form of the answer (default: text).

*--gateway* _URL_
	Ask the running gateway whose admin listener this is.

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

0 if all is well. 1 if no route takes the request, or the manifests have an
error. 2 for wrong usage, or an input that is unreadable or empty.

# EXAMPLES

```
minke explain https://shop.example.com/api/orders k8s/
minke explain -X POST http://shop.example.com/cart routes.minke --format json
minke explain https://shop.example.com/cart --gateway http://localhost:9901
kubectl get ingress,svc -A -o yaml | minke explain shop.example.com/login
```

# SEE ALSO

*minke*(1), *minke-routes*(1), *minke-routing*(7)
