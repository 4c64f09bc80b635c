"""The arrows between folders run one way, and each heavy library stays in its own folder."""

import re
import subprocess

from support import BUILD, ROOT

COMPONENTS = {path.parent.name: path.parent for path in ROOT.glob("*/*/CMakeLists.txt")
              if path.parts[-3] in ("cli", "compiler", "runtime")}

ONLY_IN = {"CLI/": "cli/core", "yaml.h": "compiler/yaml", "yaml-cpp/": "compiler/yaml", "llvm": "compiler/codegen",
           "llhttp": "runtime/http", "nghttp2/": "runtime/http", "ares.h": "runtime/net"}


def listed(name, keyword):
    found = re.search(rf"\b{keyword}((?:\s+[a-z]\w*\b(?!:))+)", (COMPONENTS[name] / "CMakeLists.txt").read_text())
    return set(found[1].split()) if found else set()


def reachable(names):
    return set(names).union(*(reachable(listed(name, "USES")) for name in names))


def includes(folder):
    for source in [*folder.rglob("*.cc"), *folder.rglob("*.h")]:
        for header in re.findall(r'^#include [<"](.+)[>"]', source.read_text(), re.MULTILINE):
            yield source.relative_to(ROOT), header


def test_a_component_includes_only_what_it_names():
    assert len(COMPONENTS) > 10
    for name, folder in COMPONENTS.items():
        allowed = reachable({name})
        for_tests = reachable({name} | listed(name, "TEST_USES"))
        for source, header in includes(folder):
            if header.startswith(("cli/", "compiler/", "runtime/")):
                used = header.split("/")[1]
                assert used in (for_tests if source.stem.endswith("_test") else allowed), f"{source}: {header}"


def test_the_runtime_never_uses_the_compiler_nor_the_compiler_the_gateway():
    for name, folder in COMPONENTS.items():
        for used in reachable({name}):
            layer = COMPONENTS[used].parent.name
            if folder.parent.name == "runtime":
                assert layer == "runtime", f"{name} uses {used}"
            elif folder.parent.name == "compiler":
                assert layer == "compiler" or used in ("base", "artifact", "identity", "model"), f"{name} uses {used}"


def test_an_api_or_a_controller_is_one_folder_and_one_line_in_the_registry():
    registry = (ROOT / "compiler/driver/registry.cc").read_text()
    folders = [path for top in ("apis", "controllers") for path in (ROOT / "compiler" / top).iterdir() if path.is_dir()]
    assert len(folders) >= 6
    names = set()
    for folder in folders:
        assert f'#include "{folder.relative_to(ROOT)}/' in registry
        for source in [*folder.glob("*.h"), *folder.glob("*.cc")]:
            names |= set(re.findall(r'(?:kKind =|Semantics\{\s*\.name =) ("[^"]+")', source.read_text()))
    assert {'"KongRoute"', '"ingress-nginx"'} <= names
    compared = re.compile(rf"[!=]=\s*({'|'.join(names)})")
    for top in ("cli", "compiler", "runtime"):
        for source, header in includes(ROOT / top):
            is_front_end = source.parts[1] in ("apis", "controllers")
            if not is_front_end and source.name != "registry.cc" and not source.stem.endswith("_test"):
                assert not header.startswith(("compiler/apis/", "compiler/controllers/")), f"{source}: {header}"
                assert not compared.search((ROOT / source).read_text()), source


def test_heavy_libraries_stay_in_their_folders():
    for top in ("cli", "compiler", "runtime"):
        for source, header in includes(ROOT / top):
            for prefix, home in ONLY_IN.items():
                assert not header.startswith(prefix) or source.is_relative_to(home), f"{source}: {header}"


def test_minke_serve_holds_neither_llvm_nor_a_yaml_parser():
    program = BUILD / "minke-serve"
    linked = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    assert "libssl" in linked and not re.search("LLVM|yaml", linked)
    assert not re.search(b"libLLVM|yaml_parser|nginx takes|rewrite-target", program.read_bytes())
