minke_component(input USES core render driver routes manifest diag artifact base)
