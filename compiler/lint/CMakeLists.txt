minke_component(lint USES prove routes manifest diag model base LIBRARIES OpenSSL::Crypto)
