pkg_check_modules(cares REQUIRED IMPORTED_TARGET GLOBAL libcares)
minke_component(net USES base LIBRARIES PkgConfig::cares)
