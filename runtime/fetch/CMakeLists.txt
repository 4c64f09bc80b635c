minke_component(fetch USES base net http LIBRARIES OpenSSL::SSL)
