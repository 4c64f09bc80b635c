minke_component(driver USES apis controllers lint routes objects diag model base)
