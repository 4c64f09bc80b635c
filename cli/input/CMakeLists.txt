minke_component(input USES core render cluster driver lint routes repository objects diag artifact base)
