#include "table.h"

#include <stdlib.h>

struct table table_new(int size) {
  return (struct table){calloc(size, sizeof(int)), size};
}

void table_fill(struct table *t, int count, int step) {
  int *cells = t->cells, size = t->size;
  for (int i = 0; i < count; i++) {
    if (i < 0 || i >= size)
      abort();
    cells[i] += i * step;
  }
}

long table_sum(const struct table *t) {
  long sum = 0;
  for (int i = 0; i < t->size; i++)
    sum += t->cells[i];
  return sum;
}
