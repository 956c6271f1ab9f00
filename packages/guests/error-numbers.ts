// Linux's errors. The C code goes on using WASI's numbers, which are Emscripten's too, and
// they are translated where a script gets to see them.

export const ERRORS: readonly [name: string, linux: number, wasi: number | undefined, message: string][] = [
  ["EPERM", 1, 63, "Operation not permitted"],
  ["ENOENT", 2, 44, "No such file or directory"],
  ["ESRCH", 3, 71, "No such process"],
  ["EINTR", 4, 27, "Interrupted system call"],
  ["EIO", 5, 29, "Input/output error"],
  ["ENXIO", 6, 60, "No such device or address"],
  ["E2BIG", 7, 1, "Argument list too long"],
  ["ENOEXEC", 8, 45, "Exec format error"],
  ["EBADF", 9, 8, "Bad file descriptor"],
  ["ECHILD", 10, 12, "No child processes"],
  ["EAGAIN", 11, 6, "Resource temporarily unavailable"],
  ["ENOMEM", 12, 48, "Cannot allocate memory"],
  ["EACCES", 13, 2, "Permission denied"],
  ["EFAULT", 14, 21, "Bad address"],
  ["ENOTBLK", 15, undefined, "Block device required"],
  ["EBUSY", 16, 10, "Device or resource busy"],
  ["EEXIST", 17, 20, "File exists"],
  ["EXDEV", 18, 75, "Invalid cross-device link"],
  ["ENODEV", 19, 43, "No such device"],
  ["ENOTDIR", 20, 54, "Not a directory"],
  ["EISDIR", 21, 31, "Is a directory"],
  ["EINVAL", 22, 28, "Invalid argument"],
  ["ENFILE", 23, 41, "Too many open files in system"],
  ["EMFILE", 24, 33, "Too many open files"],
  ["ENOTTY", 25, 59, "Inappropriate ioctl for device"],
  ["ETXTBSY", 26, 74, "Text file busy"],
  ["EFBIG", 27, 22, "File too large"],
  ["ENOSPC", 28, 51, "No space left on device"],
  ["ESPIPE", 29, 70, "Illegal seek"],
  ["EROFS", 30, 69, "Read-only file system"],
  ["EMLINK", 31, 34, "Too many links"],
  ["EPIPE", 32, 64, "Broken pipe"],
  ["EDOM", 33, 18, "Numerical argument out of domain"],
  ["ERANGE", 34, 68, "Numerical result out of range"],
  ["EDEADLK", 35, 16, "Resource deadlock avoided"],
  ["ENAMETOOLONG", 36, 37, "File name too long"],
  ["ENOLCK", 37, 46, "No locks available"],
  ["ENOSYS", 38, 52, "Function not implemented"],
  ["ENOTEMPTY", 39, 55, "Directory not empty"],
  ["ELOOP", 40, 32, "Too many levels of symbolic links"],
  ["ENOMSG", 42, 49, "No message of desired type"],
  ["EIDRM", 43, 24, "Identifier removed"],
  ["ENOSTR", 60, undefined, "Device not a stream"],
  ["ENODATA", 61, undefined, "No data available"],
  ["ETIME", 62, undefined, "Timer expired"],
  ["ENOSR", 63, undefined, "Out of streams resources"],
  ["EREMOTE", 66, undefined, "Object is remote"],
  ["ENOLINK", 67, 47, "Link has been severed"],
  ["EPROTO", 71, 65, "Protocol error"],
  ["EMULTIHOP", 72, 36, "Multihop attempted"],
  ["EBADMSG", 74, 9, "Bad message"],
  ["EOVERFLOW", 75, 61, "Value too large for defined data type"],
  ["EBADFD", 77, undefined, "File descriptor in bad state"],
  ["EILSEQ", 84, 25, "Invalid or incomplete multibyte or wide character"],
  ["ERESTART", 85, undefined, "Interrupted system call should be restarted"],
  ["EUSERS", 87, undefined, "Too many users"],
  ["ENOTSOCK", 88, 57, "Socket operation on non-socket"],
  ["EDESTADDRREQ", 89, 17, "Destination address required"],
  ["EMSGSIZE", 90, 35, "Message too long"],
  ["EPROTOTYPE", 91, 67, "Protocol wrong type for socket"],
  ["ENOPROTOOPT", 92, 50, "Protocol not available"],
  ["EPROTONOSUPPORT", 93, 66, "Protocol not supported"],
  ["ESOCKTNOSUPPORT", 94, undefined, "Socket type not supported"],
  ["ENOTSUP", 95, 58, "Operation not supported"],
  ["EPFNOSUPPORT", 96, undefined, "Protocol family not supported"],
  ["EAFNOSUPPORT", 97, 5, "Address family not supported by protocol"],
  ["EADDRINUSE", 98, 3, "Address already in use"],
  ["EADDRNOTAVAIL", 99, 4, "Cannot assign requested address"],
  ["ENETDOWN", 100, 38, "Network is down"],
  ["ENETUNREACH", 101, 40, "Network is unreachable"],
  ["ENETRESET", 102, 39, "Network dropped connection on reset"],
  ["ECONNABORTED", 103, 13, "Software caused connection abort"],
  ["ECONNRESET", 104, 15, "Connection reset by peer"],
  ["ENOBUFS", 105, 42, "No buffer space available"],
  ["EISCONN", 106, 30, "Transport endpoint is already connected"],
  ["ENOTCONN", 107, 53, "Transport endpoint is not connected"],
  ["ESHUTDOWN", 108, undefined, "Cannot send after transport endpoint shutdown"],
  ["ETOOMANYREFS", 109, undefined, "Too many references: cannot splice"],
  ["ETIMEDOUT", 110, 73, "Connection timed out"],
  ["ECONNREFUSED", 111, 14, "Connection refused"],
  ["EHOSTDOWN", 112, undefined, "Host is down"],
  ["EHOSTUNREACH", 113, 23, "No route to host"],
  ["EALREADY", 114, 7, "Operation already in progress"],
  ["EINPROGRESS", 115, 26, "Operation now in progress"],
  ["ESTALE", 116, 72, "Stale file handle"],
  ["EREMOTEIO", 121, undefined, "Remote I/O error"],
  ["EDQUOT", 122, 19, "Disk quota exceeded"],
  ["ENOMEDIUM", 123, undefined, "No medium found"],
  ["ECANCELED", 125, 11, "Operation canceled"],
  ["EOWNERDEAD", 130, 62, "Owner died"],
  ["ENOTRECOVERABLE", 131, 56, "State not recoverable"],
];

function rowOf(name: string): (typeof ERRORS)[number] {
  return ERRORS.find((row) => row[0] === name) ?? rowOf("EIO");
}

export function linuxErrnoOf(name: string): number {
  return rowOf(name)[1];
}

export function wasiErrno(name: string): number {
  return rowOf(name)[2] ?? wasiErrno("EIO");
}

/** A number that Linux has no error for stays as it is. */
export function linuxErrno(wasi: number): number {
  return ERRORS.find((row) => row[2] === wasi)?.[1] ?? wasi;
}

export function strerror(linux: number): string {
  return linux === 0 ? "Success" : (ERRORS.find((row) => row[1] === linux)?.[3] ?? `Unknown error ${linux}`);
}
