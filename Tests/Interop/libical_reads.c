// Reads a calendar with libical, and prints its errors and the first starts of each event.
// Usage: libical_reads FILE COUNT. With a COUNT of 0 it writes the calendar again, as a peer for the benchmark.
#include <libical/ical.h>
#include <stdio.h>
#include <stdlib.h>

static char *next_line(char *buffer, size_t size, void *file) { return fgets(buffer, (int)size, file); }

// A time in UTC by the file's own definition of its zone, or as it stands if it has none.
static void print_time(struct icaltimetype time, icaltimezone *zone) {
  if (zone) icaltimezone_convert_time(&time, zone, icaltimezone_get_utc_timezone());
  printf(" %.15s", icaltime_as_ical_string(time));
}

static void print_starts(icalcomponent *calendar, icalcomponent *event, int count) {
  icalproperty *start = icalcomponent_get_first_property(event, ICAL_DTSTART_PROPERTY);
  if (!start) return;
  const char *name = icalproperty_get_parameter_as_string(start, "TZID");
  icaltimezone *zone = name ? icalcomponent_get_timezone(calendar, name) : NULL;
  icalproperty *rule = icalcomponent_get_first_property(event, ICAL_RRULE_PROPERTY);
  printf("%s", icalcomponent_get_summary(event));
  if (!rule) print_time(icalproperty_get_dtstart(start), zone);
  icalrecur_iterator *times = rule ? icalrecur_iterator_new(icalproperty_get_rrule(rule), icalproperty_get_dtstart(start)) : NULL;
  for (int index = 0; times && index < count; index++) {
    struct icaltimetype time = icalrecur_iterator_next(times);
    if (icaltime_is_null_time(time)) break;
    print_time(time, zone);
  }
  puts("");
}

int main(int count, char **arguments) {
  FILE *file = count == 3 ? fopen(arguments[1], "r") : NULL;
  if (!file) return 2;
  icalparser *parser = icalparser_new();
  icalparser_set_gen_data(parser, file);
  icalcomponent *calendar = icalparser_parse(parser, next_line);
  if (!calendar) return 1;
  if (atoi(arguments[2]) == 0) return fputs(icalcomponent_as_ical_string_r(calendar), stdout) < 0;
  icalrestriction_check(calendar);
  printf("%d\n", icalcomponent_count_errors(calendar));
  icalcompiter events = icalcomponent_begin_component(calendar, ICAL_VEVENT_COMPONENT);
  for (icalcomponent *event = icalcompiter_deref(&events); event; event = icalcompiter_next(&events)) {
    print_starts(calendar, event, atoi(arguments[2]));
  }
  return 0;
}
