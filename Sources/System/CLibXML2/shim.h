#include <libxml/xmlversion.h>

/* With this, the headers pull in the system's ICU, which clashes with Foundation's own in any program that imports
   both. It only changes the layout of encoding handlers, which Ferry does not touch. */
#undef LIBXML_ICU_ENABLED

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>
