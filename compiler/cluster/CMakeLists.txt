minke_component(cluster USES driver link routes manifest diag artifact base LIBRARIES OpenSSL::Crypto)
