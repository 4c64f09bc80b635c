minke_component(driver USES lint routes manifest diag artifact base)
