minke_component(cluster USES driver lint link routes manifest diag model base LIBRARIES OpenSSL::Crypto)
