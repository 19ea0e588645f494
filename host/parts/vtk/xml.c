#include "parts/vtk/xml.h"

#include <string.h>

void xml_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    for (; *value; value++) {
        if (strchr("<>&\"'\t\r\n", *value))
            fprintf(out, "&#%d;", *value);
        else
            fputc(*value, out);
    }
    fputc('"', out);
}
