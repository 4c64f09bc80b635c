"""An HTTP/2 peer, client or backend, that a scenario steps by hand and may make misbehave."""

import struct

import h2.config
import h2.connection
import h2.events

from gateway.wire import Message

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, PRIORITY, RST_STREAM, SETTINGS, PUSH_PROMISE, PING, GOAWAY, WINDOW_UPDATE, CONTINUATION = range(10)
END_STREAM, END_HEADERS = 1, 4
NO_ERROR, PROTOCOL_ERROR, INTERNAL_ERROR, REFUSED_STREAM, CANCEL, ENHANCE_YOUR_CALM = 0, 1, 2, 7, 8, 11


def frame(kind, flags=0, stream=0, payload=b""):
    return len(payload).to_bytes(3, "big") + struct.pack("!BBI", kind, flags, stream) + payload


def read_frame(wire):
    size, kind, flags, stream = struct.unpack("!3sBBI", wire.read(9))
    return kind, flags, stream, wire.read(int.from_bytes(size, "big"))


def skip_to_frame(wire, wanted):
    while (got := read_frame(wire))[0] != wanted:
        pass
    return got[3]


def request_fields(path="/", *fields, method="GET", host="example.com"):
    return [(":method", method), (":scheme", "http"), (":authority", host), (":path", path), *fields]


class H2Peer:
    def __init__(self, wire, client=True, settings=None):
        self.wire = wire
        self.events = []
        self.stalled = set()  # Streams whose windows stay shut.
        self.h2 = h2.connection.H2Connection(h2.config.H2Configuration(
            client_side=client, header_encoding="latin-1", normalize_inbound_headers=False,
            validate_outbound_headers=False, normalize_outbound_headers=False))
        self.h2.local_settings.update(settings or {})
        self.h2.local_settings.acknowledge()
        self.h2.initiate_connection()
        self.h2.increment_flow_control_window(1 << 30)
        if not client:
            self.h2.receive_data(wire.read(len(PREFACE)))
        self.flush()

    def flush(self):
        self.wire.send(self.h2.data_to_send())

    def read_some(self):
        kind, flags, stream, payload = read_frame(self.wire)
        for event in self.h2.receive_data(frame(kind, flags, stream, payload)):
            if isinstance(event, h2.events.DataReceived) and event.stream_id not in self.stalled:
                self.h2.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            self.events.append(event)
        self.flush()

    def expect(self, kinds, stream=None):
        """Takes the first event of these kinds, such as "StreamReset", waiting for one if need be."""
        while True:
            for index, event in enumerate(self.events):
                if type(event).__name__ in kinds.split() and stream in (None, getattr(event, "stream_id", None)):
                    return self.events.pop(index)
            self.read_some()

    def send_fields(self, stream, fields, end=False):
        self.h2.send_headers(stream, fields, end_stream=end)
        self.flush()
        return stream

    def request(self, *args, end=True, **options):
        return self.send_fields(self.h2.get_next_available_stream_id(), request_fields(*args, **options), end)

    def respond(self, stream, body=b"", *fields):
        self.send_fields(stream, [(":status", "200"), *fields])
        self.send_data(stream, body, end=True)

    def send_data(self, stream, data, end=False):
        while data:
            while not (room := min(self.h2.local_flow_control_window(stream), 16384)):
                self.read_some()
            self.h2.send_data(stream, data[:room])
            self.flush()
            data = data[room:]
        if end:
            self.h2.end_stream(stream)
            self.flush()

    def send_until_blocked(self, stream):
        """Sends until the window stays shut for the time of two pings, and returns how much."""
        sent = 0
        window = self.h2.local_flow_control_window
        while room := window(stream) or (self.ping().ping() and window(stream)):
            self.send_data(stream, bytes(room))
            sent += room
            assert sent < 256 << 20, "there is no back-pressure"
        return sent

    def ping(self):
        self.h2.ping(bytes(8))
        self.flush()
        self.expect("PingAckReceived")
        return self

    def reset(self, stream, code):
        self.h2.reset_stream(stream, code)
        self.flush()

    def read_head(self, stream=None):
        event = self.expect("RequestReceived ResponseReceived StreamReset", stream)
        assert not isinstance(event, h2.events.StreamReset), event
        message = Message(f"HTTP/2 {dict(event.headers).get(':status')}", list(event.headers))
        message.stream, message.ended_with_head = event.stream_id, bool(event.stream_ended)
        return message

    def read_body(self, message):
        pieces = []
        while True:
            event = self.expect("DataReceived TrailersReceived StreamEnded StreamReset", message.stream)
            assert not isinstance(event, h2.events.StreamReset), event
            if isinstance(event, h2.events.StreamEnded):
                message.body = b"".join(pieces)
                return message
            pieces.append(getattr(event, "data", b""))
            message.trailers = list(getattr(event, "headers", []))

    def read_message(self, stream=None):
        return self.read_body(self.read_head(stream))

    def ask(self, *args, **options):
        return self.read_message(self.request(*args, **options))

    def reset_code(self, stream):
        return self.expect("StreamReset", stream).error_code
