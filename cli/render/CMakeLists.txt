minke_component(render USES core convert driver lint cases prove objects diag router artifact base)
