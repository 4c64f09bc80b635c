minke-render(1)

# NAME

minke-render - print a repository's objects, as the other commands see them

# SYNOPSIS

*minke render* [_OPTIONS_] [_INPUT_...]

# DESCRIPTION

Finds the environments in a folder: each kustomization that no other includes,
each chart with each of its values files, and each cluster of Flux or Argo CD.
It renders them with *kustomize* and *helm*, and prints each one's objects after
a comment with its name. Secrets are printed too. What cannot be read is named
on standard error.

No plugin runs, no file outside the repository is read, and nothing is
downloaded without *--fetch*.

# OPTIONS

*--list*
	Print only the environments' names.

*-h*, *--help*
	Show this help.

These are described in *minke*(1): *--default-namespace*, *--exclude*,
*--allow-empty*, *--env*, *--var*, *--fetch*, *--no-render*, *--render-timeout*,
*--config* and *--no-config*.

# EXIT STATUS

0 if all is well. 1 if a render fails. 2 for wrong usage or an empty input.

# EXAMPLES

```
minke render . --list
minke render . --env overlays/prod
minke render . --fetch --var DOMAIN=example.com
```

# SEE ALSO

*minke*(1), *minke-lint*(1), *minke-diff*(1), *minke.yaml*(5)
