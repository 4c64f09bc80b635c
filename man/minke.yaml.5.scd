minke.yaml(5)

# NAME

minke.yaml - a repository's defaults for minke

# DESCRIPTION

Commands that read manifests take defaults from the first _.minke.yaml_ in the
current folder or above it. *--config* names another file, and *--no-config*
reads none. An unknown key or value is an error.

Each key but *rules*, *environments* and *traefik* is the default of the flag of
its name.

*profile*, *default-namespace*, *selector*, *claim*, *endpoints*, *cluster-domain*
	A string, which the flag replaces.

*controller-config*
	The same. The path starts at this file.

*controllers*
	A map from a class to its controller, as *--controller* takes them.

*fail-on*, *format*, *baseline*
	The same, for *lint* only. The baseline's path starts at this file.

*class*, *namespace*, *backend*, *target*
	A string or a list, which the flag replaces.

*accept*, *exclude*,  *host-owner*, *ignore-annotation*, *var*
	A string or a list, which the flag adds to. Globs start at this file,
	and read as in _.gitignore_, but there is no *!*.

*all-classes*, *allow-empty*, *skip-invalid*, *no-render*
	*true* or *false*.

*rules*
	A map from a lint rule or group to *off*, *note*, *warning* or *error*.
	It never lets *compile* past an error.

*environments*
	A map from a name to a list of paths, or to *paths* and *vars*. A path is
	a glob, or a map with *chart*, and perhaps *values*, *release* and
	*namespace*. Paths start at this file.

*traefik*
	A map of Traefik's own settings. *strictPrefixMatching*,
	*allowCrossNamespace*, *allowEmptyServices*, *allowExternalNameServices*,
	*allowSnippetAnnotations*, *proxyRequestBuffering* and
	*strictValidatePathType* take *true* or *false*, and *defaultRuleSyntax*
	*v2* or *v3*. *entryPoints* is a map from a name to *port*, *tls*,
	*asDefault* and *redirectToHttps*.

# EXAMPLES

```
class: public
profile: kubernetes
exclude: [charts/]
fail-on: warning
rules:
  missing-service: error
```

# SEE ALSO

*minke*(1), *minke-lint*(1)
