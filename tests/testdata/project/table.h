#include <stddef.h>

struct table {
  int *cells;
  int size;
};

struct table table_new(int size);
void table_fill(struct table *t, int count, int step);
long table_sum(const struct table *t);
