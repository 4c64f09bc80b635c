minke_component(identity USES base LIBRARIES OpenSSL::SSL)
