# Routes conflict across files, so the hook lints whole folders, and not just the files that changed.
- id: minke-lint
  name: minke lint
  description: Check Kubernetes ingress rules. minke must be on PATH, and helm or kustomize if the repository uses them.
  language: system
  entry: minke lint
  args: [.]
  files: (\.(yaml|yml|json|tpl|tgz|env|lock)|Kustomization)$
  pass_filenames: false
