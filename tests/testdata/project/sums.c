#include <stdio.h>
#include <stdlib.h>

#include "table.h"

// A test strips this name, to see that the pipeline ran.
__attribute__((noinline)) static void local_name(int step, long sum) {
  printf("step %d: %ld\n", step, sum);
}

int main(int argc, char **argv) {
  struct table t = table_new(1000);
  for (int step = 1; step < 4; step++) {
    table_fill(&t, 333 * step, step);
    local_name(step, table_sum(&t));
  }
  if (argc > 1) // for a sanitizer to find
    printf("%d\n", t.cells[atoi(argv[1])]);
  free(t.cells);
  return 3;
}
