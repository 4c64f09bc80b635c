pkg_check_modules(cares REQUIRED IMPORTED_TARGET GLOBAL libcares)
pkg_check_modules(uring REQUIRED IMPORTED_TARGET GLOBAL liburing>=2.3)
minke_component(net USES base LIBRARIES PkgConfig::cares PkgConfig::uring)
