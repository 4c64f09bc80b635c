minke-compile(1)

# NAME

minke-compile - compile manifests to an artifact that the gateway serves

# SYNOPSIS

*minke compile* [_INPUT_...] *-o* _FILE_ [_OPTIONS_]

# DESCRIPTION

Orders the selected routes, makes one automaton of each host's paths, compiles
it to machine code, and writes all this to one file. The same input gives the
same bytes. If there is an error, nothing is written and an older file stays as
it was.

An artifact holds the Ingresses of a class, or the one Gateway that *--parent*
names. If the input has no Ingress, its only Gateway is taken, or the only one
of minke's class.

# OPTIONS

_INPUT..._
	Files, folders, or - for standard input.

*-o*, *--output* _FILE_
	The artifact to write. A link is followed, and an older file keeps its
	owner and mode.

*-h*, *--help*
	Show this help.

## Common options

*minke*(1) describes *--default-namespace*, *--exclude*, *--allow-empty*,
*--env*, *--var*, *--fetch*, *--no-render*, *--render-timeout*, *--cluster*,
*--context*, *--kubeconfig*, *--no-secrets*, *--no-gateway-api*,
*--class*, *--all-classes*,
*--namespace*, *--selector*, *--parent*, *--claim*, *--profile*, *--controller*,
*--backend*, *--endpoints*, *--cluster-domain*, *--host-owner*,
*--ignore-annotation*, *--controller-config*, *--skip-invalid*, *--config*, *--no-config*, *--target*,
*--cache-dir*, *--no-cache*.

# EXIT STATUS

0 if all is well. 1 if the manifests have an error. 2 for wrong usage, or an
input that is unreadable or empty.

# EXAMPLES

```
minke compile k8s/ -o routes.minke
minke compile k8s/ -o routes.minke --backend web=127.0.0.1:3000
helm template shop ./chart | minke compile -o routes.minke --target aarch64
```

# SEE ALSO

*minke*(1), *minke-serve*(1), *minke-artifact*(5), *minke-routing*(7)
