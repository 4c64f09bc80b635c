minke_component(cluster USES driver lint link routes manifest diag artifact base LIBRARIES OpenSSL::Crypto)
