minke_component(render USES core driver lint cases prove objects diag router artifact base)
