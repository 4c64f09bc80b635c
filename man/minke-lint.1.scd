minke-lint(1)

# NAME

minke-lint - find what is wrong with manifests, as the API server would and beyond

# SYNOPSIS

*minke lint* [_INPUT_...] [_OPTIONS_]

# DESCRIPTION

Gives the verdict of kubectl and the API server without a cluster, and finds
the mistakes that they let through: missing Services, globs read as regexes,
paths that no request can reach, certificates that do not fit, and annotations
that would be dropped.

With no class given, each class is checked as a table of its own. If the input
holds no Service at all, nothing is said of missing ones, and likewise for
Secrets and classes.

To accept a finding, put *\# minke: ignore* _RULE_ on or above its line, set the
annotation *minke.org/ignore*, or keep a baseline.

# OPTIONS

_INPUT..._
	Files, folders, or - for standard input.

*--format* _text|json|sarif|junit|github|gitlab|markdown_
	The form of the findings; markdown is for --list-rules (default: text).

*--fail-on* _error|warning|note|never_
	The least severity that gives exit status 1 (default: error).

*--severity* _RULE=LEVEL_
	Set a rule or a group to off, note, warning or error (repeatable).

*--baseline* _FILE_
	Leave out the findings that this file lists. An empty _FILE_ sets aside
	the baseline of _.minke.yaml_.

*--write-baseline* _FILE_
	Accept the present findings, by writing them to this file. A file that
	is no baseline is never overwritten.

*--explain* _RULE_
	Print a rule's help, and exit.

*--list-rules*
	List the rules, and exit.

*-h*, *--help*
	Show this help.

## Common options

*minke*(1) describes *--default-namespace*, *--exclude*, *--allow-empty*,
*--env*, *--var*, *--fetch*, *--no-render*, *--render-timeout*, *--onto*,
*--cluster*, *--context*, *--kubeconfig*, *--no-secrets*, *--no-gateway-api*,
*--class*,
*--all-classes*, *--namespace*, *--selector*, *--parent*, *--claim*,
*--profile*, *--controller*, *--backend*, *--endpoints*, *--cluster-domain*,
*--host-owner*, *--ignore-annotation*, *--controller-config*, *--config*, *--no-config*.

# EXIT STATUS

0 if all is well. 1 if there is a finding at or above *--fail-on*. 2 for wrong
usage, or an input that is unreadable or empty.

# EXAMPLES

```
minke lint .
helm template shop ./chart | minke lint --fail-on warning
minke lint k8s/ --onto cluster --format github
minke lint --explain unreachable-route
```

# SEE ALSO

*minke*(1), *minke.yaml*(5), *minke-explain*(1)
