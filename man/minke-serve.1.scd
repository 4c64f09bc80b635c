minke-serve(1)

# NAME

minke-serve - run the gateway

# SYNOPSIS

*minke serve* _FILE_ [_OPTIONS_]

*minke-serve* _FILE_ [_OPTIONS_]

# DESCRIPTION

Proxies HTTP/1.1, HTTP/2, gRPC, WebSocket and TCP or TLS streams as _FILE_ says.
*minke-serve* is the same as *minke serve*, in a program without the compiler.

When _FILE_ is replaced, new requests use the new table at once, and open ones
go on. A bad file is logged, and the last good table stays.

An endpoint that fails three times in a row is ejected, and probed until it
answers. When descriptors or buffer memory run short, requests of the backend
that holds most are refused or ended, so that the others are still served.

The admin listener serves _/livez_, _/readyz_, _/metrics_, _/status_,
_/debug/routes_, _/debug/backends_, _/debug/explain?url=_ and a page at _/_. It
has no authentication, and changes nothing. No route can lead to it.

Traces are exported once an endpoint is given, by a flag or by the standard
*OTEL\_* variables.

# SIGNALS

*SIGHUP*
	Reload _FILE_.

*SIGTERM*
	Fail _/readyz_, wait for *--shutdown-delay*, close the listeners, and let
	open requests finish. A second signal ends the wait.

*SIGINT*
	The same, without the delay.

# OPTIONS

_FILE_
	An artifact from minke compile; reloaded when it changes.

*-h*, *--help*
	Show this help.

## Listeners

*--listen* _ADDR_
	For HTTP, or a Gateway's port 80; for Ingresses with no --listen-tls,
	the Claim's address or :8080.

*--listen-tls* _ADDR_
	For HTTPS and streams chosen by SNI, or a Gateway's port 443.

*--bind* _PORT=ADDR_
	For any port of the table; by default its own number, on the first
	address's host (repeatable).

*--admin* _ADDR_
	For probes, metrics and the debug page, or off; a port alone is on
	loopback (default: 127.0.0.1:9901).

*--proxy-protocol*
	Require a PROXY header, version 1 or 2, from every client.

*--trusted-proxies* _CIDR,..._
	Peers whose X-Forwarded-\* fields are kept (repeatable).

## Engine

*--workers* _N_
	Threads; by default, one for each core.

*--matcher* _native|table_
	With table, the artifact's code never runs (default: native).

*--io* _auto|epoll|io\_uring_
	With auto, io\_uring where the kernel allows it (default: epoll).

## Certificates

*--tls-dir* _DIR_
	Holds NAMESPACE/SECRET/tls.crt and tls.key.

*--default-cert* _PATH_
	For names that have no other: a PEM file, or a folder with tls.crt and
	tls.key.

*--default-key* _FILE_
	Its key, if that is in another file.

## Backends

*--resolver* _ADDR_
	A DNS server, in place of those in /etc/resolv.conf (repeatable).

*--allow-local-backends*
	Take loopback and link-local addresses from objects and from DNS.

## Observability

*--access-log* _FILE_
	Write a line of JSON for each request; - is standard output.

*--trace-otlp* _URL_
	Send spans to this OTLP/HTTP collector.

*--trace-zipkin* _URL_
	Send spans to this collector, in Zipkin's format.

*--trace-sample* _RATIO_
	The share of new traces to record (default: 1).

*--trace-propagators* _LIST_
	Read and write only these trace headers: tracecontext, b3, b3multi,
	jaeger.

*--metrics-retention* _TIME_
	How long a series outlives its object (default: 300s).

*--admin-host* _NAME_
	A further name by which an admin listener on loopback is reached
	(repeatable).

## Limits

*--max-head-bytes* _N_
	Of a request or response (default: 65536).

*--max-headers* _N_
	Fields in a request (default: 100).

*--max-connections* _N_
	From clients; by default, three quarters of the free descriptors.

*--max-buffer-bytes* _N_
	For all requests in transit; by default, a quarter of the memory limit.

*--max-streams* _N_
	At once on an HTTP/2 connection (default: 100).

*--reset-burst* _N_
	HTTP/2 streams that a connection may reset at once (default: 1000).

*--reset-rate* _N_
	And each second after that (default: 33).

## Timeouts

*--head-timeout* _TIME_
	For a handshake, and for a request's head (default: 10s).

*--idle-timeout* _TIME_
	For a client's idle connection (default: 75s).

*--backend-idle-timeout* _TIME_
	For a pooled connection (default: 60s).

*--connect-timeout* _TIME_
	To connect to a backend (default: 5s).

*--response-timeout* _TIME_
	For a response's head (default: 60s).

*--body-timeout* _TIME_
	Of silence within a body (default: 60s).

*--shutdown-delay* _TIME_
	After SIGTERM, unready but still accepting (default: 0s).

*--drain-timeout* _TIME_
	Then, for open requests to finish (default: 25s).

# FILES

_/etc/default/minke-serve_
	Sets *MINKE\_SERVE\_OPTIONS*, the arguments that the systemd unit gives.
	By default they are _/etc/minke/routes.minke_ *--listen* _:80_.

# EXIT STATUS

0 after SIGTERM or SIGINT. 2 for wrong usage, or if it cannot start.

# EXAMPLES

```
minke serve routes.minke --listen 127.0.0.1:8080
minke serve routes.minke --listen :80 --listen-tls :443 --tls-dir certificates
minke serve edge.minke --listen 127.0.0.1:8080 --bind 5432=127.0.0.1:15432
```

# SEE ALSO

*minke*(1), *minke-compile*(1), *minke-sync*(1), *minke-artifact*(5), and
_gateway.md_ in _/usr/share/doc/minke/docs_
