minke_component(lint USES routes manifest diag match artifact base LIBRARIES OpenSSL::Crypto)
