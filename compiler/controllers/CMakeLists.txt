minke_component(controllers BY_FOLDER USES lint routes manifest diag model base)
