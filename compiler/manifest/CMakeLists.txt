# kubectl's YAML parser is a port of libyaml, so the two refuse the same texts.
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
minke_component(manifest USES base diag LIBRARIES PkgConfig::yaml OpenSSL::Crypto)
