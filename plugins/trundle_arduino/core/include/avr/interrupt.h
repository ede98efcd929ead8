#pragma once
#include <avr/io.h>

#define sei() trundle::allow_interrupts(true)
#define cli() trundle::allow_interrupts(false)
#define ISR(vector, ...) extern "C" void vector()
#define SIGNAL(vector) ISR(vector)
#define EMPTY_INTERRUPT(vector) ISR(vector) {}
