// Python code that mends what the WASI build leaves out. Only the first part is compiled at every start.
import { GATEWAY } from "../wasi/gateway.js";

const SITE = `
import os, sys

sys.path.remove("${GATEWAY}")
sys.executable = "/usr/bin/python3"
_, given, rest = os.environ.pop("PYTHONPATH").partition(":")
if given:
    os.environ["PYTHONPATH"] = rest

class Finder:
    "Finds our modules, which are not on the path, and has them mend some of the library's as those load."

    def find_spec(self, name, path, target=None):
        external = sys.modules["_frozen_importlib_external"]
        if name.startswith("_memsh"):
            return external.spec_from_file_location(name, f"${GATEWAY}/{name}.py")
        if name in ("subprocess", "shutil", "asyncio.selector_events"):
            spec = external.PathFinder.find_spec(name, path)
            if spec and spec.origin.startswith(sys.prefix):
                return __import__("_memsh_library").mending(spec)
            return spec

sys.meta_path.insert(0, Finder())

def replace(name):
    original = getattr(os, name, None)
    def call(*args, **options):
        return getattr(__import__("_memsh"), name)(*args, **options)
    call.__name__ = call.__qualname__ = name
    setattr(os, name, staticmethod(call))
    for group in os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks:
        if original in group and name == "stat":
            group.add(os.stat)

for name in "stat", "lstat", "chmod", "system":
    replace(name)
`;

const CORE = String.raw`
import os, posix, sys

def put(name, data):
    with open("${GATEWAY}/" + name, "wb", 0) as file:
        view = memoryview(data)
        while view:
            view = view[file.write(view):]

def get(name):
    with open("${GATEWAY}/" + name, "rb", 0) as file:
        return file.read()

def call(subject, *words):
    words = [os.fsencode(word) for word in words]
    if any(b"\0" in word for word in words):
        raise ValueError("embedded null byte")
    put("request", b"\0".join(words))
    result = int(get("reply"))
    if result < 0:
        raise OSError(-result, os.strerror(-result), subject)
    return result

def absolute(path):
    return os.path.join(os.getcwd(), os.fsdecode(path))

def stat(path, *, dir_fd=None, follow_symlinks=True):
    status = posix.stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)
    if isinstance(path, int) or dir_fd is not None:
        return status
    try:
        mode = call(path, "mode", absolute(path), "follow" if follow_symlinks else "")
    except OSError:
        return status  # The standard library is not in the volume.
    _, (fields, named) = status.__reduce__()
    return os.stat_result((fields[0] | mode & 0o7777, *fields[1:]), named)

def lstat(path, *, dir_fd=None):
    return stat(path, dir_fd=dir_fd, follow_symlinks=False)

def chmod(path, mode, *, dir_fd=None, follow_symlinks=True):
    if isinstance(path, int) or dir_fd is not None or not follow_symlinks and os.path.islink(path):
        raise NotImplementedError("chmod takes only a path, and follows links")
    call(path, "chmod", absolute(path), str(int(mode)))

def run(argv, routes, cwd=None, env=None):
    variables = [os.fsencode(name) + b"=" + os.fsencode(value) for name, value in (os.environ if env is None else env).items()]
    return call(argv[0], "run", *routes, absolute(cwd or "."), str(len(argv)), *argv, *variables)

def system(command):
    return run(["/bin/sh", "-c", command], ["inherit", "stdout", "stderr"]) << 8
`;

const LIBRARY = `
import io, os, sys, _memsh

def mend_shutil(module):
    # A DirEntry knows no permissions, so they are looked up by its path.
    copystat, copymode = module.copystat, module.copymode
    module.copystat = lambda src, dst, **options: copystat(os.fspath(src), dst, **options)
    module.copymode = lambda src, dst, **options: copymode(os.fspath(src), dst, **options)

def mend_selector_events(module):
    # With no threads or signals, nothing needs to wake the loop.
    loop = module.BaseSelectorEventLoop
    loop._make_self_pipe = loop._close_self_pipe = loop._write_to_self = lambda self: None

def mend_subprocess(module):
    PIPE, STDOUT, DEVNULL = module.PIPE, module.STDOUT, module.DEVNULL

    class Input(io.BytesIO):
        def close(self):
            if not self.closed:
                self.data = self.getvalue()
            super().close()

    class Output(io.RawIOBase):
        def __init__(self, process):
            self.process, self.data = process, io.BytesIO()

        def readable(self):
            return True

        def readinto(self, buffer):
            self.process.wait()
            return self.data.readinto(buffer)

    def descriptor(stream):
        return stream if isinstance(stream, int) else stream.fileno()

    class Popen(module.Popen):
        "The program runs to its end in one step: at once, or, if its input is a pipe, when a result is first needed."

        def __init__(self, args, bufsize=-1, executable=None, stdin=None, stdout=None, stderr=None, *, shell=False,
                     cwd=None, env=None, text=None, universal_newlines=None, encoding=None, errors=None,
                     close_fds=True, start_new_session=False):
            argv = [args] if isinstance(args, (str, bytes, os.PathLike)) else list(args)
            argv = ["/bin/sh", "-c", *argv] if shell else argv
            self.args, self.returncode, self.pid = args, None, os.getpid() + 1
            self.text_mode = encoding or errors or text or universal_newlines
            self._launch = [executable or argv[0], *argv[1:]], cwd, env
            self._source, self._targets = Input() if stdin == PIPE else stdin, (stdout, stderr)
            self._outputs = Output(self), Output(self)
            wrap = lambda stream: io.TextIOWrapper(stream, encoding, errors, write_through=True) if self.text_mode else stream
            self.stdin = wrap(self._source) if stdin == PIPE else None
            self.stdout, self.stderr = (
                wrap(io.BufferedReader(output)) if target == PIPE else None for target, output in zip(self._targets, self._outputs))
            if self.stdin is None:
                self.wait()

        def _input(self):
            source = self._source
            if isinstance(source, Input):
                source.close()
                return source.data
            if source == DEVNULL:
                return b""
            if source is None or source is sys.stdin or source == 0:
                return None
            return (open(source, "rb", closefd=False) if isinstance(source, int) else getattr(source, "buffer", source)).read()

        def wait(self, timeout=None):
            if self.returncode is not None:
                return self.returncode
            data = self._input()
            _memsh.put("stdin", data or b"")
            targets = [index if target is None else descriptor(target) for index, target in enumerate(self._targets, 1)]
            routes = [{1: "stdout", 2: "stderr", STDOUT: "merge", DEVNULL: "drop"}.get(target, "keep") for target in targets]
            argv, cwd, env = self._launch
            self.returncode = 127
            self.returncode = _memsh.run(argv, ["inherit" if data is None else "keep", *routes], cwd, env)
            for name, target, output in zip(("stdout", "stderr"), targets, self._outputs):
                if target == PIPE:
                    output.data = io.BytesIO(_memsh.get(name))
                elif target > 2:
                    with open(target, "wb", closefd=False) as file:
                        file.write(_memsh.get(name))
            return self.returncode

        def poll(self):
            return self.returncode if self.stdin and not self.stdin.closed else self.wait()

        def communicate(self, input=None, timeout=None):
            if input:
                self.stdin.write(input)
            self.wait()
            return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

        def send_signal(self, signal=9):
            if self.returncode is None:
                self.returncode = -signal

        kill = terminate = send_signal

        def __exit__(self, *exception):
            self.wait()

    run = module.run

    def run_in_time(args, *rest, timeout=None, shell=False, check=False, **options):
        if timeout is None:
            return run(args, *rest, shell=shell, check=check, **options)
        argv = [args] if isinstance(args, (str, bytes, os.PathLike)) else list(args)
        result = run(["timeout", "-s", "KILL", str(timeout), *(["/bin/sh", "-c"] if shell else []), *argv], *rest, **options)
        if result.returncode == 137:
            raise module.TimeoutExpired(args, timeout, result.stdout, result.stderr)
        result.args = args
        if check:
            result.check_returncode()
        return result

    module.Popen, module.run = Popen, run_in_time
    module.call = lambda *args, **options: run_in_time(*args, **options).returncode

class Loader:
    def __init__(self, loader):
        self.loader = loader

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        self.loader.exec_module(module)
        globals()["mend_" + module.__name__.rpartition(".")[2]](module)

def mending(spec):
    spec.loader = Loader(spec.loader)
    return spec
`;

export const SOURCES = { "sitecustomize.py": SITE, "_memsh.py": CORE, "_memsh_library.py": LIBRARY };
