minke_component(driver USES controllers lint routes manifest diag model base)
