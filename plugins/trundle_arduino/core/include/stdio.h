#pragma once
#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)

extern "C" {
int sprintf(char *, const char *, ...), snprintf(char *, size_t, const char *, ...);
int vsprintf(char *, const char *, va_list), vsnprintf(char *, size_t, const char *, va_list);
int sscanf(const char *, const char *, ...);
}

// A board has no standard output.
inline int printf(const char *, ...) { return EOF; }
inline int puts(const char *) { return EOF; }
