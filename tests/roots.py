"""Runs programs inside another root folder, which is read-only, as a container runtime would."""

import os
import re
import shlex
import shutil
import subprocess

from support import absent, program


def add_glibc(root):
    """The loader, libc and libm, and nothing else."""
    listing = subprocess.check_output(["ldd", program("awk"), program("tar")], text=True)
    for path in set(re.findall(r"(/\S*/(?:ld-linux\S*|lib[cm]\.so\.6)) ", listing)):
        (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, root / path[1:])


def inside(root, *command, mounts=(), env=None, user=None, folder="/", system=("/proc", "/dev")):
    """The command line that runs `command` there. A mount is (source, target, is_writable)."""
    if user and os.geteuid() != 0:
        absent("the right to run as another user")
    unshare = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode != 0:
        absent("the right to make a mount namespace")
    steps = [["mount", "--bind", root, root]]
    for source, target, is_writable in [*((path, path, True) for path in system), *mounts]:
        (root / target[1:]).mkdir(parents=True, exist_ok=True)
        steps.append(["mount", "--rbind", source, root / target[1:]])
        if not is_writable:
            steps.append(["mount", "-o", "remount,bind,ro", root / target[1:]])
    steps.append(["mount", "-o", "remount,bind,ro", root])
    user_flags = ["--setuid", user[0], "--setgid", user[1]] if user else []
    steps.append(["exec", "env", "-i", *(f"{name}={value}" for name, value in (env or {}).items()),
                  program("setpriv"), "--no-new-privs", program("unshare"), "--root", root, "--wd", folder,
                  *user_flags, *command])
    return [*unshare, "sh", "-ec", "\n".join(shlex.join(map(str, step)) for step in steps)]
