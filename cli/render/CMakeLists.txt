minke_component(render USES core driver lint cases prove diag router artifact base)
