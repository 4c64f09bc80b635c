minke_component(lint USES prove routes manifest diag match artifact base LIBRARIES OpenSSL::Crypto)
