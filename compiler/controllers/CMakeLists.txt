minke_component(controllers BY_FOLDER USES apis lint routes objects diag model base)
