// What LLVM 19 writes differently from 22: nocapture, memory effects, lifetime markers, sizes in debug info.
#include <stdatomic.h>

enum sign { NEGATIVE = -1, POSITIVE = 1 };
struct node { int bits : 3; char name[10]; struct node *next; long double weight; __int128 key; };

struct node first = {1, "first", &first, 1.5L, -3};
atomic_int counter;
void fill(struct node *);

int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) total += values[i];
  return total;
}

int jump(int which) {
  static void *targets[] = {&&count, &&give_up};
  goto *targets[which];
count:
  return atomic_fetch_add(&counter, 1);
give_up:
  return NEGATIVE;
}

void copy(struct node *to) {
  struct node local = {0};
  fill(&local);
  *to = local;
  __asm__ volatile("nop" ::: "memory");
}

int difference(int a, int b) {
  int unused = a - b; // a !DIArgList, once optimized
  return a + first.bits;
}
