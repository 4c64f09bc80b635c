minke_component(diag USES base)
