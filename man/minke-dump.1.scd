minke-dump(1)

# NAME

minke-dump - write a snapshot of a cluster's routing objects, without private keys

# SYNOPSIS

*minke dump* [_OPTIONS_]

# DESCRIPTION

Lists every kind that minke reads, through *kubectl*, and writes one sorted List.
Other commands take it as an input, or with *--onto*.

# OPTIONS

*-o*, *--output* _FILE_
	The file to write, in place of standard output.

*--format* _yaml|json_
	The form of the snapshot; json is faster to read (default: yaml).

*-h*, *--help*
	Show this help.

## Cluster

*--context* _NAME_
	The kubectl context, in place of the current one.

*--kubeconfig* _FILE_
	kubectl's configuration, in place of the usual one.

*-n*, *--namespace* _NAME_
	Read this namespace, and not all of them (repeatable).

*-A*, *--all-namespaces*
	Read all namespaces, even if -n is given.

*--no-secrets*
	Do not list the cluster's Secrets, and so need no permission to.

*--no-gateway-api*
	Do not list the cluster's Gateway API objects, and so need no permission to.

# EXIT STATUS

0 if all is well. 2 for wrong usage, or if a list fails or is forbidden.

# EXAMPLES

```
minke dump -o cluster.yaml
minke dump --context prod -n shop --format json
```

# SEE ALSO

*minke*(1), *minke-sync*(1), *minke-diff*(1)
