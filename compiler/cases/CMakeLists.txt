minke_component(cases USES prove manifest diag model base)
