minke_component(proxy USES artifact base http router net tls TEST_USES link)
