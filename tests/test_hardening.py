"""Both programs are built with the usual defences."""

import re
import subprocess

import pytest

from support import BUILD, program

DEFENCES = {
    "PIE": r"\(FLAGS_1\).*\bPIE\b",
    "RELRO": r"\bGNU_RELRO\b",
    "immediate binding": r"\(FLAGS\).*\bBIND_NOW\b",
    "no executable stack": r"GNU_STACK .* RW  ",
    "stack protector": r"\b__stack_chk_fail\b",
    "FORTIFY_SOURCE": r"\b__(?!stack)\w+_chk@",
}


@pytest.mark.parametrize("name", ["minke", "minke-serve"])
def test_the_program_is_hardened(name):
    command = [program("readelf"), "--wide", "--program-headers", "--dynamic", "--dyn-syms", BUILD / name]
    elf = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [defence for defence, sign in DEFENCES.items() if not re.search(sign, elf)] == []
    assert not re.search(r"LOAD .* RWE |TEXTREL", elf)
