// Preloaded, it makes the call that FAILING_CALL names, `close` or `fsync`, fail for each file that is open for writing.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int call(const char *name, long number, int descriptor) {
  struct stat status;
  const char *failing = getenv("FAILING_CALL");
  int is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  int is_written = is_file && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
  int result = syscall(number, descriptor);
  if (!is_written || failing == NULL || strcmp(failing, name) != 0) return result;
  errno = EIO;
  return -1;
}

int close(int descriptor) { return call("close", SYS_close, descriptor); }

int fsync(int descriptor) { return call("fsync", SYS_fsync, descriptor); }
