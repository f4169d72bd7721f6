/* A function that can fail takes an Error last, returns false or NULL, and says why in it. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))

enum {
    ERROR_MESSAGE_SIZE = 1024
};

typedef struct {
    char message[ERROR_MESSAGE_SIZE]; /* for a person: the cause and, if known, the fix */
    bool unsupported;                 /* nothing broke: the device lacks what was asked for */
    bool out_of_memory;               /* on the device or the host; drivers allocate at first use */
} Error;

void error_format(Error *error, bool unsupported, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts "context: " before the message. */
void error_prepend(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints the message and aborts. It is for a mistake in our code, never for bad input. */
_Noreturn void abort_on_bug(const char *format, ...) PRINTF_LIKE(1, 2);

/* These three are false, for `return error_set(...)`. As macros, they let the compiler see it. */
#define error_set(error, ...) (error_format((error), false, __VA_ARGS__), error_result())
#define error_unsupported(error, ...) (error_format((error), true, __VA_ARGS__), error_result())
#define error_wrap(error, ...) (error_prepend((error), __VA_ARGS__), error_result())

static inline bool error_result(void)
{
    return false;
}
