# kubectl's YAML parser is a port of libyaml, so the two refuse nearly the same texts.
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
find_package(simdjson 3 REQUIRED)
minke_component(yaml USES diag base LIBRARIES PkgConfig::yaml PkgConfig::yaml_cpp simdjson::simdjson OpenSSL::Crypto)
