minke-inspect(1)

# NAME

minke-inspect - verify an artifact and describe it

# SYNOPSIS

*minke inspect* _FILE_ [_OPTIONS_]

# DESCRIPTION

Checks an artifact's size, checksum and every offset in it, as the gateway does,
and prints what it holds. It never runs the artifact's code.

# OPTIONS

_FILE_
	An artifact from minke compile.

*--format* _text|json_
	The form of the answer (default: text).

*-h*, *--help*
	Show this help.

# EXIT STATUS

0 if all is well. 2 for wrong usage, or if the file is refused.

# EXAMPLES

```
minke inspect routes.minke
minke inspect routes.minke --format json
```

# SEE ALSO

*minke*(1), *minke-compile*(1), *minke-artifact*(5)
