minke_component(input USES core render cluster driver routes manifest diag artifact base)
