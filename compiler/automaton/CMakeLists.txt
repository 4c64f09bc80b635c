minke_component(automaton USES artifact model base)
