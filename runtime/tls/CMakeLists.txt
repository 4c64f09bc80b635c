minke_component(tls USES base net LIBRARIES OpenSSL::SSL)
