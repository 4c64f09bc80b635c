minke-sync(1)

# NAME

minke-sync - follow a cluster, and keep an artifact current

# SYNOPSIS

*minke sync* *-o* _FILE_ [_OPTIONS_]

# DESCRIPTION

Lists and then watches a cluster through *kubectl*, and writes the artifact anew
whenever the table changes. It also writes objects' status, and findings as
events. A bad object stops nobody else: its paths answer 503, or 403 if it asks
for access control. While the API server is away, the last artifact stays.

With *--parent*, it serves that one Gateway of Gateway API, and no Ingress. It
then writes the status of the Gateway, its class, listeners, routes and policies.
A bad backend's share of requests gets 500. While the Gateway is absent or another
controller's, the artifact has no listener.

# OPTIONS

*-o*, *--output* _FILE_
	The artifact to keep current.

*--tls-dir* _DIR_
	Where to keep the Secrets that the table names, for serve --tls-dir.

*-h*, *--help*
	Show this help.

## Writing back

*--publish-address* _ADDRESS_
	The gateway's IP address or name, for objects' status (repeatable).

*--publish-service* _NAMESPACE/NAME_
	The gateway's Service, whose address goes into objects' status.

*--no-write-back*
	Write no status and no events.

## Common options

*minke*(1) describes *--context*, *--kubeconfig*, *--class*, *--all-classes*,
*--namespace*, *--selector*, *--parent*, *--claim*, *--profile*, *--controller*,
*--backend*, *--endpoints*, *--cluster-domain*, *--host-owner*,
*--ignore-annotation*, *--controller-config*, *--config*, *--no-config*, *--allow-cross-namespace*,
*--target*, *--cache-dir*, *--no-cache*.

# EXIT STATUS

0 after SIGTERM or SIGINT. 2 for wrong usage, or if it cannot start.

# EXAMPLES

```
minke sync -o routes.minke
minke sync -o /run/minke/routes.minke --tls-dir /run/minke/tls --publish-service minke/minke
minke sync -o routes.minke --tls-dir tls --parent infra/edge
```

# SEE ALSO

*minke*(1), *minke-serve*(1), *minke-status*(1)
