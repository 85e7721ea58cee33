// Calls, unwinding, jump tables, inline assembly, atomics, vectors and thread-local data: many kinds of machine operand.
struct Error { int code; };
typedef float Lanes __attribute__((vector_size(16)));
int work(int);
thread_local int local;
int table[10];

int varied(int n, float scale, Lanes *lanes) {
  int result = 0;
  try { result = work(n); } catch (Error &e) { result = e.code; }
  switch (n) {
  case 1: result += work(2); break;
  case 2: result *= work(7); break;
  case 3: result ^= work(9); break;
  case 4: result = 3; break;
  case 5: result = local; break;
  }
  asm volatile("nop /* a, b; (c */" : "+r"(result) : "r"(n) : "memory");
  __atomic_fetch_add(&table[1], 1, __ATOMIC_SEQ_CST);
  lanes[0] = lanes[1] * lanes[2] + scale;
  return n > 9 ? result + scale * 2.5f : result - 1;
}
