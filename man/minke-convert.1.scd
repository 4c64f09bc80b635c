minke-convert(1)

# NAME

minke-convert - write Gateway API objects that route the same, and prove it

# SYNOPSIS

*minke convert* [_INPUT_...] [*-o* _FOLDER_] [_OPTIONS_]

# DESCRIPTION

Writes standard Gateway API objects that do what the input's controller does,
reads them back, and compares the two as *minke-diff*(1) would. Each object of
the input is then *same*, *differs* or *blocked*.

An object is blocked if it has authentication, an allow-list, a snippet or
unverified TLS to its backend. Its paths keep their place and answer 500.

The objects go to standard output, and the report to standard error.

# OPTIONS

_INPUT..._
	Files, folders, or - for standard input.

*--to* _gateway-api_
	The API to convert to (default: gateway-api).

*-o*, *--output* _FOLDER_
	Write a file for each object there, and the report to standard output. If
	one of those files has been edited, nothing is written.

*--gateway-class* _NAME_
	The class of the new Gateway (default: minke).

*--gateway-name* _NAMESPACE/NAME_
	The name of the new Gateway. Without it, the Gateway is named after the old
	class, and is in the objects' namespace, or in default if they have several.

*--default-certificate* _NAMESPACE/NAME_
	Serve https with this Secret on the hosts that have none.

*--parent* _NAMESPACE/NAME_
	Attach the routes to this Gateway, and write none. Put it in the input, so
	that its listeners are known.

*--accept* _CAUSE_
	Count an object as the same despite this cause. It may be repeated. It
	never opens a blocked path.

*--format* _text|json_
	The form of the report (default: text).

*-h*, *--help*
	Show this help.

## Common options

*minke*(1) describes *--default-namespace*, *--exclude*, *--allow-empty*,
*--env*, *--var*, *--fetch*, *--no-render*, *--render-timeout*, *--onto*,
*--cluster*, *--context*, *--kubeconfig*, *--no-secrets*, *--no-gateway-api*,
*--class*,
*--all-classes*, *--namespace*, *--selector*, *--claim*,
*--profile*, *--controller*, *--backend*, *--endpoints*, *--cluster-domain*,
*--host-owner*, *--ignore-annotation*, *--controller-config*, *--skip-invalid*,
*--allow-cross-namespace*, *--config*, *--no-config*.

# EXIT STATUS

0 if every object is the same. 1 if one differs or is blocked. 2 for wrong
usage, an input that is unreadable or empty, or a file that cannot be written.

# EXAMPLES

```
minke convert k8s/ -o gateway/
minke convert k8s/ --gateway-class eg > gateway.yaml
minke convert k8s/ --parent infra/edge --accept odd-paths -o routes/
```

# SEE ALSO

*minke*(1), *minke-diff*(1), *minke-test*(1)
