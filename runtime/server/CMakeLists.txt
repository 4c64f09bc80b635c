minke_component(server USES artifact base http match net proxy tls)
