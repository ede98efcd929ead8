// There is only one kind of memory here.
#pragma once
#include <stdint.h>

#define PROGMEM
#define PGM_P const char *
#define PSTR(text) (text)

#define pgm_read_byte(place) (*(const uint8_t *)(place))
#define pgm_read_dword(place) (*(const uint32_t *)(place))
#define pgm_read_float(place) (*(const float *)(place))
#define pgm_read_ptr(place) (*(void *const *)(place))
#define pgm_read_byte_near pgm_read_byte
#define pgm_read_word_near pgm_read_word
#define pgm_read_dword_near pgm_read_dword
#define pgm_read_float_near pgm_read_float
#define pgm_read_byte_far pgm_read_byte
#define pgm_read_word_far pgm_read_word

// On an Uno a word holds a whole int or pointer, so here it must too.
inline int pgm_read_word(const int *place) { return *place; }
inline unsigned pgm_read_word(const unsigned *place) { return *place; }
template <class T> uintptr_t pgm_read_word(T *const *place) { return uintptr_t(*place); }
inline uint16_t pgm_read_word(const void *place) { return *(const uint16_t *)place; }

#define memcpy_P memcpy
#define strcat_P strcat
#define strcmp_P strcmp
#define strcasecmp_P strcasecmp
#define strcpy_P strcpy
#define strlen_P strlen
#define strncmp_P strncmp
#define strncpy_P strncpy
#define strstr_P strstr
#define sprintf_P sprintf
#define snprintf_P snprintf
