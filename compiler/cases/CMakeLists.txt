minke_component(cases USES prove manifest diag match artifact base)
