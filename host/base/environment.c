#include "base/environment.h"

#include "lib/number.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static bool parse(const char *name, const char *text, double *value) {
    if (strstr(name, "_SECONDS")) return number_parse(text, value) && *value >= 0;
    return number_parse_bytes(text, value);
}

bool environment_check(Error *error) {
    for (char **entry = environ; *entry; entry++) {
        if (fnmatch("MOTES_+([A-Z])_@(SECONDS|BYTES|MEMORY)=?*", *entry, FNM_EXTMATCH)) continue;
        if (parse(*entry, strchr(*entry, '=') + 1, &(double){0})) continue;
        return fail(error, "%.100s: this variable takes %s", *entry,
                    strstr(*entry, "_SECONDS") ? "a number of seconds" : "a size, such as 256M");
    }
    return true;
}

double environment_number(const char *name, double usual) {
    const char *text = getenv(name);
    double value = 0;
    return text && parse(name, text, &value) ? value : usual;
}
