#include <glib-unix.h>
#include <gtk/gtk.h>

/* libdispatch's hooks for a foreign run loop. They are private, but Foundation's own run loop uses them. */
extern int _dispatch_get_main_queue_handle_4CF(void);
extern void _dispatch_main_queue_callback_4CF(void *);
