minke_component(routes USES prove automaton identity manifest diag match artifact base)
