minke_component(proxy USES artifact base http match net tls TEST_USES link)
