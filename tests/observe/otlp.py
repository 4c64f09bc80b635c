"""Decodes OTLP with Google's protobuf library, by the names, numbers and types in opentelemetry-proto."""

import base64
import json

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

# Only the fields that minke sends. A star marks a repeated one.
MESSAGES = {
    "Request": ["ResourceSpans* resource_spans 1"],
    "ResourceSpans": ["Resource resource 1", "ScopeSpans* scope_spans 2"],
    "Resource": ["KeyValue* attributes 1"],
    "ScopeSpans": ["Scope scope 1", "Span* spans 2"],
    "Scope": ["string name 1", "string version 2"],
    "Span": ["bytes trace_id 1", "bytes span_id 2", "string trace_state 3", "bytes parent_span_id 4", "string name 5",
             "int32 kind 6", "fixed64 start_time_unix_nano 7", "fixed64 end_time_unix_nano 8", "KeyValue* attributes 9",
             "Status status 15"],
    "Status": ["string message 2", "int32 code 3"],
    "KeyValue": ["string key 1", "AnyValue value 2"],
    "AnyValue": ["string string_value 1", "int64 int_value 3"],
}
IDS = ("traceId", "spanId", "parentSpanId")


def request_class():
    file = descriptor_pb2.FileDescriptorProto(name="otlp.proto", syntax="proto3")
    for name, fields in MESSAGES.items():
        message = file.message_type.add(name=name)
        for kind, field, number in map(str.split, fields):
            what = {"type_name": "." + kind.rstrip("*")} if kind[0].isupper() else {"type": f"TYPE_{kind.upper()}"}
            label = "LABEL_REPEATED" if kind.endswith("*") else "LABEL_OPTIONAL"
            message.field.add(name=field, number=int(number), label=label, **what)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.MessageFactory(pool).GetPrototype(pool.FindMessageTypeByName("Request"))


Request = request_class()


def with_ids(value, convert):
    if isinstance(value, list):
        return [with_ids(item, convert) for item in value]
    if isinstance(value, dict):
        return {key: convert(item) if key in IDS else with_ids(item, convert) for key, item in value.items()}
    return value


def as_otlp_json(request):
    """OTLP's JSON is protobuf's, but for its hexadecimal ids."""
    return with_ids(json_format.MessageToDict(request), lambda text: base64.b64decode(text).hex())


def decode(content_type, body):
    """The request in its JSON form. Any unknown field or unusual encoding fails."""
    if content_type == "application/x-protobuf":
        request = Request.FromString(body)
        request.DiscardUnknownFields()
        assert request.SerializeToString() == body
        return as_otlp_json(request)
    assert content_type == "application/json"
    sent = json.loads(body)
    plain = with_ids(sent, lambda text: base64.b64encode(bytes.fromhex(text)).decode())
    assert as_otlp_json(json_format.ParseDict(plain, Request())) == sent
    return sent


def attributes(holder):
    return {each["key"]: int(each["value"]["intValue"]) if "intValue" in each["value"] else each["value"]["stringValue"]
            for each in holder["attributes"]}
