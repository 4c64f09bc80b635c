minke-routing(7)

# NAME

minke-routing - which route takes a request

# THE REQUEST

A host's case, port and one trailing dot do not count.

A path is matched without its query. Its percent-escapes are decoded, but for
%2F and %25; repeated slashes count as one; and dot segments are resolved. The
backend gets the target as it came, less any dot segments. A broken escape, %00,
a raw #, or a ".." that only some backends would take for a segment gets 400.

# PATHS

*Exact*
	The same bytes.

*Prefix*
	Whole segments: /a takes /a, /a/ and /a/b, and not /ab.

*ImplementationSpecific*, or no type
	A regex in RE2's syntax, anchored at the start and open at the end. With
	the annotation *minke.org/path-match: prefix*, a plain string prefix.

# THE ORDER

All rules for one host form a set. A request tries the set of its host, then
that of its wildcard, which stands for one label, then the set of rules without
a host. Within a set the first match wins, and default backends come last.

*--profile minke*
	Objects go by the annotation *minke.org/priority*, the lowest first and
	those without one last, then by name, then by namespace. An object's
	paths go in the order written. No route means 502.

*--profile kubernetes*
	After the priority, the longest path goes first, and then Exact before
	the others. No route means 404.

*--profile ingress-nginx*
	A model of that controller, for *lint*, *explain*, *routes*, *test* and
	*diff*.

*--profile traefik*, *--profile traefik-nginx*
	Models of Traefik, for the same commands: with its own provider of
	Ingresses, and with the one that reads ingress-nginx's annotations. The
	longest rule goes first.

The order of files and documents never matters.

# BACKENDS

A backend's addresses are the first that exist of: *--backend*; the Service's
ready endpoints; its external name or cluster IP; its name in the cluster's DNS.
*compile* skips the endpoints, unless it has *--endpoints pods*.
Each request goes to one at random. No address means 503, a failed connection
502, and a timeout 504.

# EXAMPLES

Put one object's paths before all others on its hosts:

```
metadata:
  annotations:
    minke.org/priority: "1"
```

See which requests would move if the longest path won:

```
minke diff k8s/ k8s/ --new-profile kubernetes
```

# SEE ALSO

*minke*(1), *minke-explain*(1), and _routing.md_ and _other-kinds.md_ in
_/usr/share/doc/minke/docs_
