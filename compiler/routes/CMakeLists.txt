minke_component(routes USES manifest diag match artifact base)
