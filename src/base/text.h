/* Writes sentences for people to read. The host decides where the text goes. */
#ifndef PERCEPTION_BASE_TEXT_H
#define PERCEPTION_BASE_TEXT_H

#include "base/config.h"

typedef struct TextSink {
    void (*write)(void *user, const char *text, size_t length); /* may leave by longjmp or an exception */
    void *user;
    void (*write_number)(void *user, double number); /* NULL to have numbers written as text */
} TextSink;

/* In `format`, %s takes a string and %g a double, which is shown to five digits. */
void pc_write_text(const TextSink *sink, const char *format, ...);

typedef struct NumberText {
    char text[32];
} NumberText;

/* Spells NaN and infinity the same way on every platform. */
NumberText pc_number_text(double number, int digits);

#endif
