minke-routes(1)

# NAME

minke-routes - show the ordered table, with its dead routes marked

# SYNOPSIS

*minke routes* [_INPUT_...] [_OPTIONS_]

# DESCRIPTION

Lists each set of routes in the order of trying, and marks those that no request
can reach.

# OPTIONS

_INPUT..._
	Files, folders, - for standard input, or one artifact.

*--format* _text|json|dot|mermaid_
	The form of the table (default: text).

*--host* _HOST_
	Show only what is tried for requests to this host (repeatable).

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

0 if all is well. 1 if the manifests have an error, or nginx would refuse them
under *--profile ingress-nginx*. 2 for wrong usage, or an input that is unreadable or empty.

# EXAMPLES

```
minke routes k8s/
minke routes routes.minke --host shop.example.com
minke routes k8s/ --format dot | dot -Tsvg > routes.svg
```

# SEE ALSO

*minke*(1), *minke-explain*(1), *minke-routing*(7)
