"""Runs a program on a pseudo-terminal, relaying stdin and stdout. Usage: on-terminal.py ROWS COLUMNS PROGRAM [ARG]...

A line "ROWS COLUMNS" on descriptor 3 resizes it. The end of stdin hangs up.
"""
import fcntl, os, select, struct, sys, termios


def resize(fd, rows, columns):
    fcntl.ioctl(fd, termios.TIOCSWINSZ, struct.pack("HHHH", int(rows), int(columns), 0, 0))


pid, master = os.forkpty()
if pid == 0:
    resize(0, *sys.argv[1:3])
    os.close(3)
    os.execv(sys.argv[3], sys.argv[3:])
os.set_blocking(master, False)
typed = b""
try:
    while True:
        readable, writable, _ = select.select([master, 3, 0], [master] if typed else [], [])
        if writable:
            typed = typed[os.write(master, typed):]
        for fd in readable:
            data = os.read(fd, 65536)
            if not data:
                raise EOFError
            if fd == master:
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()
            elif fd == 3:
                resize(master, *data.split())
            else:
                typed += data
except EOFError:
    os.close(master)
except OSError:
    pass
status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
sys.exit(status if status >= 0 else 128 - status)
