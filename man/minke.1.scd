minke(1)

# NAME

minke - check, explain, compile and serve Kubernetes ingress rules

# SYNOPSIS

*minke* _COMMAND_ [_OPTIONS_]

*minke* *--help* | *--version*

# DESCRIPTION

When many Ingresses share a gateway, minke says which rule wins before traffic
does. One engine does the checking and the serving, so they cannot disagree.

An _INPUT_ is a file, a folder that is searched for _.yaml_, _.yml_ and _.json_,
or *-* for standard input, which is also read when it is piped and no _INPUT_ is
given. Kustomizations, charts, and Flux's and Argo CD's objects in a folder are
rendered: see *minke-render*(1). Results go to standard output, and all else to standard error.

# COMMANDS

*minke-lint*(1)
	Find what is wrong with manifests, as the API server would and beyond.

*minke-explain*(1)
	Say where one request goes, and why.

*minke-routes*(1)
	Show the ordered table, with its dead routes marked.

*minke-test*(1)
	Check a team's own expectations of its routes.

*minke-diff*(1)
	List every kind of request whose fate changes.

*minke-convert*(1)
	Write Gateway API objects that route the same, and prove it.

*minke-render*(1)
	Print a repository's objects, as the other commands see them.

*minke-compile*(1)
	Compile manifests to an artifact that the gateway serves.

*minke-inspect*(1)
	Verify an artifact and describe it.

*minke-serve*(1)
	Run the gateway.

*minke-dump*(1)
	Write a snapshot of a cluster's routing objects, without private keys.

*minke-sync*(1)
	Follow a cluster, and keep an artifact current.

*minke-status*(1)
	Show the status that each object would get.

*minke-completions*(1)
	Print a shell's completion script.

# COMMON OPTIONS

Each command's page says which of these it takes. An empty name or path, such as
an unset variable gives, is an error.

## Input

*--default-namespace* _NAME_
	The namespace of objects that name none (default: default).

*--exclude* _GLOB_
	Pass over matching files and folders (repeatable).

*--allow-empty*
	Accept an input with nothing in it.

*--onto* _DUMP|cluster_
	Lay the input over this state, replacing objects of the same name.
	A _DUMP_ with no object is an error, unless *--allow-empty* is given.

## Repositories

*--env* _NAME_
	Take only this environment (repeatable).

*--var* _NAME=VALUE_
	Fill in ${NAME} (repeatable).

*--fetch*
	Download remote charts and bases.

*--no-render*
	Read files as they are.

*--render-timeout* _DURATION_
	The longest that one run of kustomize or helm may take (default: 60s).

## Cluster

*--cluster*
	Read a live cluster through kubectl, in place of INPUT.

*--context* _NAME_
	The kubectl context, in place of the current one.

*--kubeconfig* _FILE_
	kubectl's configuration, in place of the usual one.

*--no-secrets*
	Do not list the cluster's Secrets, and so need no permission to.

*--no-gateway-api*
	Do not list the cluster's Gateway API objects, and so need no permission to.

## Selection

*--class* _NAME_
	Take objects of this class (repeatable).

*--all-classes*
	Take objects of every class.

*-n*, *--namespace* _NAME_
	Take objects of this namespace (repeatable).

*-l*, *--selector* _SELECTOR_
	Take objects by label, as kubectl does.

*--parent* _NAMESPACE/NAME_
	Take only the table of this Gateway.

*--claim* _NAME_
	Take the objects that joined this Claim, and its address.

## Routing

*--profile* _minke|kubernetes|ingress-nginx|traefik|traefik-nginx_
	How routes are ordered and matched (default: that of each class's
	controller).

*--controller* _CLASS=CONTROLLER_
	Say which controller serves a class: a profile, or other. It may be
	repeated.

*--backend* _SERVICE=ADDRESSES_
	Send a Service's requests elsewhere:
	\[NAMESPACE/]NAME[:PORT]=HOST:PORT[,HOST:PORT...] (repeatable).

*--endpoints* _pods|service_
	Use pods' addresses, or each Service's own, which outlives a rollout
	(default: service for *compile*, else pods).

*--cluster-domain* _DOMAIN_
	The suffix of Services' DNS names (default: cluster.local).

*--host-owner* _HOST=NAMESPACES_
	Allow only these namespaces to have rules and certificates for a host
	(repeatable). _HOST_ may be a wildcard. A KongRoute's *name.\** is refused
	if it matches a host of a wildcard that others own.

*--controller-config* _FILE_
	Take ingress-nginx's settings from the ConfigMap in this file, and not
	from one in the input.

*--ignore-annotation* _KEY_
	Accept another controller's annotation, although minke does not honour
	it (repeatable).

*--skip-invalid*
	Go on past bad objects: their paths answer 503, or 403.

*--allow-cross-namespace*
	Let an IngressPoint use another namespace's Service in a cluster or a
	dump. In files it always may.

## Settings

*--config* _FILE_
	Read defaults from this file (default: the nearest .minke.yaml).

*--no-config*
	Read no such file.

## Machine code

*--target* _x86\_64|aarch64|portable_
	The CPU to compile for, by default this one; portable alone gives tables
	and no code (repeatable). Code needs LLVM 19. Without it the default is
	portable, and naming a CPU is an error.

*--cache-dir* _DIR_
	Where code is kept between runs (default: ~/.cache/minke).

*--no-cache*
	Neither use nor keep code from other runs.

# EXIT STATUS

*0*
	All is well.

*1*
	There are findings, no route, a failed case or a difference.

*2*
	The usage is wrong, an input is unreadable or empty, or a result cannot
	be written. A reader that closes its pipe early is no error.

# ENVIRONMENT

*NO\_COLOR*
	Turns off colour, which otherwise appears on a terminal. So does
	*TERM=dumb*, which also turns off progress.

*XDG\_CACHE\_HOME*
	Compiled code and downloads are kept in its folder _minke_; by default _~/.cache/minke_.

*TMPDIR*
	Where *diff --base* keeps its copy of a revision, and where tools render.

*KUBECONFIG*
	As for *kubectl*, which minke runs to reach a cluster.

# EXAMPLES

```
minke lint k8s/
minke explain https://shop.example.com/cart k8s/
minke compile k8s/ -o routes.minke
minke serve routes.minke --listen :8080
```

# SEE ALSO

*minke-routing*(7), *minke.yaml*(5), *minke-artifact*(5), and the manual in
_/usr/share/doc/minke/docs_
