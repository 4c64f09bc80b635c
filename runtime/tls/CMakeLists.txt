minke_component(tls USES base identity net LIBRARIES OpenSSL::SSL)
