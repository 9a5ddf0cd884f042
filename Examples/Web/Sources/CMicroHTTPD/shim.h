#include <microhttpd.h>

// Swift cannot call a function with a variable number of arguments.
static inline int ferry_port_of_daemon(struct MHD_Daemon *daemon) {
  const union MHD_DaemonInfo *info = MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT);
  return info ? info->port : 0;
}
