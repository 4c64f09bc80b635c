minke-completions(1)

# NAME

minke-completions - print a shell's completion script

# SYNOPSIS

*minke completions* _SHELL_ [_OPTIONS_]

# DESCRIPTION

Prints a script that completes minke's commands, flags and their choices. The
packages install these scripts already.

# OPTIONS

_SHELL_
	bash, zsh or fish.

*-h*, *--help*
	Show this help.

# EXIT STATUS

0 if all is well. 2 for wrong usage.

# EXAMPLES

```
source <(minke completions bash)
minke completions zsh > ~/.zfunc/_minke
minke completions fish > ~/.config/fish/completions/minke.fish
```

# SEE ALSO

*minke*(1)
