minke_component(input USES core render cluster driver lint routes objects diag artifact base)
