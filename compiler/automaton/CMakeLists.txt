minke_component(automaton USES artifact base)
