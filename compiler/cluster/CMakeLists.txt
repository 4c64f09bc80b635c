minke_component(cluster USES driver lint link routes manifest diag match artifact base LIBRARIES OpenSSL::Crypto)
