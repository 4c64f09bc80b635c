minke_component(lint USES prove routes objects diag model base LIBRARIES OpenSSL::Crypto)
