"""A gRPC server whose messages are plain bytes, so that it needs no schema."""

import threading
from concurrent.futures import ThreadPoolExecutor

import grpc


class GrpcBackend:
    def __init__(self):
        self.cancelled = threading.Event()
        self.server = grpc.server(ThreadPoolExecutor(16), [grpc.method_handlers_generic_handler("test", {
            "Echo": grpc.unary_unary_rpc_method_handler(lambda word, _: word),
            "Spell": grpc.unary_stream_rpc_method_handler(lambda word, _: (bytes([byte]) for byte in word)),
            "Join": grpc.stream_unary_rpc_method_handler(lambda words, _: b"".join(words)),
            "Chat": grpc.stream_stream_rpc_method_handler(lambda words, _: words),
            "Fail": grpc.unary_unary_rpc_method_handler(self._fail),
            "Refuse": grpc.unary_unary_rpc_method_handler(
                lambda text, context: context.abort(grpc.StatusCode.NOT_FOUND, text.decode())),
            "Hang": grpc.unary_stream_rpc_method_handler(self._hang)})])
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        self.server.start()

    def _fail(self, _, context):
        context.set_trailing_metadata([("reason-bin", b"\0\xff")])
        context.abort(grpc.StatusCode.NOT_FOUND, "no such thing")

    def _hang(self, _, context):
        context.add_callback(self.cancelled.set)
        yield b"started"
        self.cancelled.wait(60)

    def close(self):
        self.server.stop(0)


def grpc_channel(gateway, credentials=None):
    options = [("grpc.enable_http_proxy", 0), ("grpc.ssl_target_name_override", "example.com")]
    if credentials:
        return grpc.secure_channel(f"ipv4:127.0.0.1:{gateway.ports['TLS']}", credentials, options)
    return grpc.insecure_channel(f"ipv4:127.0.0.1:{gateway.ports['HTTP']}", options[:1])
