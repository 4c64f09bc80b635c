minke_component(cases USES prove objects diag model base)
