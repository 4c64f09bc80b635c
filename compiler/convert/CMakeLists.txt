minke_component(convert USES compare driver lint routes prove automaton objects yaml model base)
