minke_component(input USES core render cluster driver lint routes manifest diag artifact base)
