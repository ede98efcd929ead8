// A first-fit heap in the memory that the variables leave. The C library's would ask for more, which is never given.
#include "board.h"

extern "C" char __heap_base[], __heap_end[];

namespace {

struct alignas(8) Block {
  size_t size;  // with this head
  bool is_used;
  Block *next() { return reinterpret_cast<Block *>(uintptr_t(this) + size); }
};

Block *const first = reinterpret_cast<Block *>(__heap_base);
Block *unused = first;  // where the blocks end

}  // namespace

bool trundle::heap_is_used() { return unused != first; }

void *malloc(size_t bytes) {
  size_t size = sizeof(Block) + (min(bytes, size_t(1) << 30) + 7) / 8 * 8;
  Block *block = first;
  for (; block < unused; block = block->next()) {
    trundle::spend(16);
    if (block->is_used) continue;
    while (block->next() < unused && !block->next()->is_used) block->size += block->next()->size;
    if (block->next() == unused || block->size >= size) break;
  }
  if (block == unused || block->next() == unused) {
    if (size > uintptr_t(__heap_end) - uintptr_t(block)) return trundle::note(trundle::OUT_OF_MEMORY, 0), nullptr;
    block->size = size, unused = block->next();
  } else if (size_t spare = block->size - size) {
    block->size = size, *block->next() = {spare, false};
  }
  block->is_used = true;
  return block + 1;
}

void free(void *place) {
  if (place) static_cast<Block *>(place)[-1].is_used = false;
}

void *calloc(size_t count, size_t size) {
  void *place = malloc(min(uint64_t(count) * size, uint64_t(SIZE_MAX)));
  return place ? memset(place, 0, count * size) : nullptr;
}

void *realloc(void *old, size_t bytes) {
  size_t room = old ? static_cast<Block *>(old)[-1].size - sizeof(Block) : 0;
  if (old && bytes <= room) return old;
  if (old && static_cast<Block *>(old)[-1].next() == unused) {  // the last block grows where it is
    size_t more = (min(bytes, size_t(1) << 30) - room + 7) / 8 * 8;
    if (more > uintptr_t(__heap_end) - uintptr_t(unused)) return trundle::note(trundle::OUT_OF_MEMORY, 0), nullptr;
    static_cast<Block *>(old)[-1].size += more, unused = static_cast<Block *>(old)[-1].next();
    return old;
  }
  void *place = malloc(bytes);
  if (place) trundle::spend(8 * room), memcpy(place, old, room), free(old);
  return place;
}

// With no exceptions, there is no other way for `new` to fail.
void *operator new(size_t bytes) {
  void *place = malloc(bytes);
  if (!place) __builtin_trap();
  return place;
}
void *operator new[](size_t bytes) { return operator new(bytes); }
void operator delete(void *place) noexcept { free(place); }
void operator delete[](void *place) noexcept { free(place); }
void operator delete(void *place, size_t) noexcept { free(place); }
void operator delete[](void *place, size_t) noexcept { free(place); }
extern "C" void __cxa_pure_virtual() { abort(); }
