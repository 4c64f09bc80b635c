minke-artifact(5)

# NAME

minke-artifact - the compiled routing table

# DESCRIPTION

*minke compile* and *minke sync* write one file with hosts, routes and their
places in the source, backends, and each host's automaton, as a table and as
machine code for each *--target*. It holds no private key.

The artifact of a Gateway also has its listeners, conditions and filters, and
the certificates of its authorities. These are in a required section, so a
gateway that does not know them refuses the file and keeps its table.

The file starts with a header: eight magic bytes, an XXH3 checksum, the format's
version and the size. A list of sections follows. Numbers are little-endian.

A reader checks the checksum and every offset. It skips a section that it does
not know, unless that is marked as required. This is version 1, and every later
minke reads it.

The file is written under the name _.NAME.tmp_, synced and renamed. The gateway
maps a sealed copy, so the file may be replaced or removed at any time.

# SECURITY

An artifact holds machine code, and is trusted like a program: the checksum
finds damage, and not forgery. *minke serve --matcher table* and *minke inspect*
never run that code.

# EXAMPLES

```
minke compile k8s/ -o routes.minke --target x86_64 --target aarch64
minke inspect routes.minke
```

# SEE ALSO

*minke*(1), *minke-compile*(1), *minke-inspect*(1), *minke-serve*(1)
