minke_component(server USES artifact base http router net proxy tls)
