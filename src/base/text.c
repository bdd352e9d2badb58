#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

NumberText pc_number_text(double number, int digits) {
    NumberText out = {"NaN"};
    if (isinf(number)) {
        (void)snprintf(out.text, sizeof out.text, "%sinfinity", number < 0 ? "-" : "");
    } else if (!isnan(number)) {
        (void)snprintf(out.text, sizeof out.text, "%.*g", digits, number + 0); /* adding 0 turns -0 into 0 */
    }
    return out;
}

void pc_write_text(const TextSink *sink, const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (const char *mark = strchr(format, '%'); mark; format = mark + 2, mark = strchr(format, '%')) {
        PC_ASSERT(mark[1] == 's' || mark[1] == 'g');
        sink->write(sink->user, format, (size_t)(mark - format));
        if (mark[1] == 'g' && sink->write_number) {
            sink->write_number(sink->user, va_arg(values, double));
            continue;
        }
        NumberText number = {""};
        if (mark[1] == 'g') number = pc_number_text(va_arg(values, double), 5);
        const char *text = mark[1] == 'g' ? number.text : va_arg(values, const char *);
        sink->write(sink->user, text, strlen(text));
    }
    va_end(values);
    sink->write(sink->user, format, strlen(format));
}
