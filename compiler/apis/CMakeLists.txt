minke_component(apis BY_FOLDER USES lint routes objects model base LIBRARIES OpenSSL::Crypto)
