"""Makes manifests that are nearly right, from a seed: some with odd values, some with odd syntax."""

import copy
import json

import yaml

METADATA = {
    "name": "demo", "namespace": "default", "labels": {"app": "web"}, "annotations": {"example.com/a": "b"},
    "finalizers": ["example.com/keep"],
    "ownerReferences": [{"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": "1", "controller": True}],
}
REFERENCE = {"apiGroup": "example.com", "kind": "Bucket", "name": "assets"}
INGRESS = {
    "apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": METADATA,
    "spec": {
        "ingressClassName": "minke",
        "defaultBackend": {"resource": REFERENCE},
        "tls": [{"hosts": ["a.example.com"], "secretName": "cert"}],
        "rules": [{"host": "a.example.com", "http": {"paths": [
            {"path": "/a", "pathType": "Prefix", "backend": {"service": {"name": "web", "port": {"number": 80}}}},
            {"path": "/b", "pathType": "ImplementationSpecific",
             "backend": {"service": {"name": "api", "port": {"name": "http"}}}}]}}],
    },
    "status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1", "ports": [{"port": 80, "protocol": "TCP"}]}]}},
}
INGRESS_CLASS = {
    "apiVersion": "networking.k8s.io/v1", "kind": "IngressClass", "metadata": METADATA,
    "spec": {"controller": "example.com/a", "parameters": {**REFERENCE, "scope": "Namespace", "namespace": "a"}},
}

FRAGMENTS = ["a", "b", "web", "A", "0", "1", "255", "256", "-", ".", "..", "/", "*", "*.", "_", ":", "%", "%2f", " ",
             "é", "@", "example.com", "a" * 15, "a" * 62, "a" * 63, "a" * 250, "1.2.3."]
VALUES = [None, "", True, 0, -1, 80, 65535, 65536, 2**31, 1.5, 80.0, [], {}, [None], [{}], ["a"], {"a": "b"},
          "Exact", "Prefix", "Cluster", "Event", "orphan", "foregroundDeletion", "80", "apps/v1", "a/b/c",
          "2024-02-29T10:00:00Z", "2023-02-29T10:00:00Z", "2024-01-01T10:00:00.5+02:00", "2024-01-01"]
KEYS = ["name", "number", "generateName", "resource", "service", "host", "path", "creationTimestamp", "generation",
        "deletionTimestamp", "uid", "kubernetes.io/ingress.class", "namespace", "scope", "status", "Name"]

SCALARS = ["y", "No", "oFF", "~", "Null", "nULL", "0x1F", "0o17", "017", "08", "0b11", "-0b1", "1_0", "_1", "1e3",
           "1e999", "1e", ".5", "5.", ".", "+1", "+", "1:20", ".inf", "-.INF", ".nan", "1.2.3", "2024-01-01", "=",
           "<<", "0x", "0x_1", "1__0", "._5", "18446744073709551616", "!!str 1", "!!int '80'", "!!float 80", "! 80",
           "!x 80", "!!binary d2Vi", "!!null ''", "!!bool x", "&a web", "*a", "'a''b'", r'"\x77eb"', r'"\/a"',
           r'"\d"', r'''"\'"''', ">-", "|", "[a", "{a: b}", "[a?b]", "[a:]", "{a:b}", "a: b", "a #b", "a#b", "@a", "`a",
           "%a", "- a", "-a", "? a", "?a", ":a", '"a" b', '"a"#b', "80.0", "8e1", "0x50"]
INSERTS = [" ", "  ", "\t", "\n", "\r\n", "#", " #", ":", ": ", "- ", "'", '"', ",", "{", "}", "[", "]", "&a ", "*",
           "!", "|", ">", "?", "%", "\\", "\n...\n", "\x01", "\u00a0", "\ufeff", "\n\t\n", "\n\t# c\n"]


def slots(value):
    """Each (container, key) in a tree."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from slots(value[key])


def odd_text(rng):
    return "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 3)))


def change_value(rng, manifest):
    container, key = rng.choice([slot for slot in slots(manifest) if slot[0] is not manifest or slot[1] == "spec"])
    value = odd_text(rng) if rng.random() < 0.5 else copy.deepcopy(rng.choice(VALUES))
    choice = rng.random()
    if choice < 0.15:
        del container[key]
    elif choice < 0.35 and isinstance(container, dict):
        container[rng.choice(KEYS) if rng.random() < 0.7 else odd_text(rng)] = value
    elif choice < 0.6 and isinstance(container[key], str):
        container[key] += odd_text(rng)
    else:
        container[key] = value


def sample(rng):
    return copy.deepcopy(INGRESS if rng.random() < 0.8 else INGRESS_CLASS)


def with_odd_values(rng):
    manifest = sample(rng)
    for _ in range(rng.choice([1, 1, 2, 3])):
        change_value(rng, manifest)
    # Whether a namespace exists cannot be known offline.
    if isinstance(manifest["metadata"].get("namespace"), str):
        manifest["metadata"]["namespace"] = "default"
    return json.dumps(manifest) if rng.random() < 0.3 else yaml.safe_dump(manifest, allow_unicode=True)


def with_odd_scalar(rng):
    manifest = sample(rng)
    places = [(manifest["metadata"]["annotations"], "example.com/a")] * 8
    container, key = rng.choice(places + list(slots(manifest["spec"])))
    container[key] = "PLACE"
    return yaml.safe_dump(manifest, default_flow_style=rng.choice([False, False, None])).replace(
        "PLACE", rng.choice(SCALARS))


def with_odd_syntax(rng):
    """The lines that name the kind stay whole: without them, a file is no manifest to minke."""
    manifest = sample(rng)
    del manifest["metadata"]["namespace"]
    text = json.dumps(manifest, indent=1) if rng.random() < 0.25 else yaml.safe_dump(
        manifest, sort_keys=False, default_flow_style=rng.choice([False, None]))
    at = rng.randrange(text.index("metadata"), len(text))
    insert = rng.choice(INSERTS)
    return text[:at] + (insert + text[at:] if rng.random() < 0.8 else text[at + 1:])
