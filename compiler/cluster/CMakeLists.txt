minke_component(cluster USES driver lint link routes objects diag model base LIBRARIES OpenSSL::Crypto)
