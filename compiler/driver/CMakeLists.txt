minke_component(driver USES routes manifest diag artifact base)
