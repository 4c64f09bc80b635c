minke_component(routes USES prove automaton identity objects diag model base)
