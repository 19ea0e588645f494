#include "base/environment.h"

#include "lib/number.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static bool is_time(const char *name) {
    return !fnmatch("MOTES_+([A-Z])_SECONDS?(=*)", name, FNM_EXTMATCH);
}

static bool parse(const char *name, const char *text, double *value) {
    bool ok = is_time(name) ? number_parse(text, value) : number_parse_bytes(text, value);
    return ok && *value >= 0 && *value <= 1e18;
}

bool environment_check(Error *error) {
    for (char **entry = environ; *entry; entry++) {
        if (fnmatch("MOTES_+([A-Z])_@(SECONDS|BYTES|MEMORY)=?*", *entry, FNM_EXTMATCH)) continue;
        if (parse(*entry, strchr(*entry, '=') + 1, &(double){0})) continue;
        return fail(error, "%.100s: this variable takes %s", *entry,
                    is_time(*entry) ? "a number of seconds, from 0 up" : "a size, such as 256M");
    }
    return true;
}

double environment_number(const char *name, double usual) {
    const char *text = getenv(name);
    double value = 0;
    return text && parse(name, text, &value) ? value : usual;
}
