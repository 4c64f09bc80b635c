"""The gateway beside nginx, HAProxy, Traefik and a bare relay. scripts/bench runs it."""
