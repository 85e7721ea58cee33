/* Prints the name and the best time in nanoseconds of each kernel that it is linked with. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 4096, CALLS = 10, TRIES = 300 };
typedef struct { int *data; size_t len; } slice;

#define KERNEL __attribute__((weak)) void
KERNEL k_fill(slice, size_t), k_axpy(slice, slice, size_t), k_range(slice, size_t, size_t), k_offset(slice, slice, size_t, size_t),
    k_stencil(slice, slice, size_t), k_down(slice, size_t), k_mirror(slice, slice, size_t), k_stride(slice, size_t),
    k_scaled(slice, slice, size_t), k_rows(slice, size_t, size_t), k_inclusive(slice, size_t), k_early_exit(slice, size_t),
    k_signed(int *, int, int, int), k_signed_down(int *, int, int), k_signed_offset(int *, int, int, int), k_narrow(slice, unsigned),
    rust_axpy(slice, slice, size_t), rust_stencil(slice, slice, size_t), rust_reverse(slice, size_t), rust_step(slice, size_t);

void rust_bounds_fail(void) { abort(); }

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

#define TIME(kernel, ...)                                           \
  if (kernel) {                                                     \
    double best = 1e18;                                             \
    for (int try = 0; try < TRIES; try++) {                         \
      double start = now();                                         \
      for (int call = 0; call < CALLS; call++) kernel(__VA_ARGS__); \
      double each = (now() - start) / CALLS;                        \
      if (each < best) best = each;                                 \
    }                                                               \
    printf("%s %f\n", #kernel, best);                               \
  }

int main(void) {
  static _Alignas(64) int x[2 * N + 128], y[2 * N];
  slice a = {x, 2 * N}, b = {y, 2 * N};
  TIME(k_fill, b, N)
  TIME(k_axpy, a, b, N)
  TIME(k_range, a, 5, N)
  TIME(k_offset, a, b, N, 9)
  TIME(k_stencil, a, b, N)
  TIME(k_down, a, N)
  TIME(k_mirror, a, b, N)
  TIME(k_stride, a, N)
  TIME(k_scaled, a, b, N)
  TIME(k_rows, a, 4, N / 4)
  TIME(k_inclusive, a, N)
  TIME(k_early_exit, a, N)
  TIME(k_signed, x, 2 * N, 0, N)
  TIME(k_signed_down, x, 2 * N, N)
  TIME(k_signed_offset, x, 2 * N, N, 3)
  TIME(k_narrow, a, N)
  TIME(rust_axpy, a, b, N)
  TIME(rust_stencil, a, b, N)
  TIME(rust_reverse, a, N)
  TIME(rust_step, a, N)
}
