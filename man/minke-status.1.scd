minke-status(1)

# NAME

minke-status - show the status that each object would get

# SYNOPSIS

*minke status* [_INPUT_...] [_OPTIONS_]

# DESCRIPTION

Computes the status that *minke sync* would write to each object, and writes
nothing. A missing Service or KongService makes an object Unregistered, and is
a warning. *updatedAt* is null, since only *minke sync* sees a change happen.

For the objects of Gateway API, it gives the conditions that a conformant
controller would write, whichever serves them.

# OPTIONS

_INPUT..._
	Files, folders, or - for standard input.

*--format* _text|json_
	The form of the answer (default: text).

*--publish-address* _ADDRESS_
	The gateway's IP address or name, for objects' status (repeatable).

*-h*, *--help*
	Show this help.

## Common options

*minke*(1) describes *--default-namespace*, *--exclude*, *--allow-empty*,
*--env*, *--var*, *--fetch*, *--no-render*, *--render-timeout*, *--onto*,
*--cluster*, *--context*, *--kubeconfig*, *--no-secrets*, *--no-gateway-api*,
*--class*,
*--all-classes*, *--namespace*, *--selector*, *--parent*, *--claim*,
*--profile*, *--controller*, *--backend*, *--endpoints*, *--cluster-domain*,
*--host-owner*, *--ignore-annotation*, *--controller-config*, *--config*, *--no-config*,
*--allow-cross-namespace*.

# EXIT STATUS

0 if all is well. 1 if the manifests have an error. 2 for wrong usage, or an
input that is unreadable or empty.

# EXAMPLES

```
minke status k8s/
minke status --cluster -n shop --format json
```

# SEE ALSO

*minke*(1), *minke-sync*(1)
