minke_component(input USES core render cluster driver codegen lint routes repository objects diag artifact base)
