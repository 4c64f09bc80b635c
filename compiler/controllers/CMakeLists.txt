minke_component(controllers BY_FOLDER USES apis lint prove routes objects diag model base)
