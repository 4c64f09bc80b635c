minke-diff(1)

# NAME

minke-diff - list every kind of request whose fate changes

# SYNOPSIS

*minke diff* _OLD_ _NEW_ [_OPTIONS_]

*minke diff* *--base* _REF_ _INPUT_... [_OPTIONS_]

*minke diff* *--onto* _DUMP_ _INPUT_... [_OPTIONS_]

# DESCRIPTION

Compares two tables over all hosts, paths, methods and schemes. Each class of
request whose backend, upstream path or status changes is listed with an
example, and so is each setting that a client or a backend could notice. What is
not listed is proven unchanged; what could not be decided is listed as unproven.

# OPTIONS

_INPUT..._
	OLD and NEW: each a file, a folder, - or an artifact. With --base or
	\--onto, the new files.

*--base* _REF_
	Compare with the same files in this git revision.

*--format* _text|json|markdown_
	The form of the report (default: text).

*--accept* _CAUSE_
	Exit 0 although there are changes with this cause. It may be repeated.
	The report names the causes.

*--old-profile* _minke|kubernetes|ingress-nginx|traefik|traefik-nginx_
	The profile of the old side, in place of --profile.

*--new-profile* _minke|kubernetes|ingress-nginx|traefik|traefik-nginx_
	The profile of the new side, in place of --profile.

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

0 if all is well. 1 if there is something unproven, or a change that is not
accepted. 2 for wrong usage, or an input that is unreadable or empty.

# EXAMPLES

```
minke diff old/ new/
minke diff --base origin/main . --format markdown
minke diff --onto cluster k8s/
minke diff old/ new/ --accept https-redirect

minke diff k8s/ k8s/ --old-profile ingress-nginx --new-profile kubernetes
```

# SEE ALSO

*minke*(1), *minke-explain*(1), *minke-test*(1)
