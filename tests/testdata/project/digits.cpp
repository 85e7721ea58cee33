#include <cstdio>

#include "parser.h"

// A test strips this name, to see that the pipeline ran.
__attribute__((noinline)) static void local_name(const char *text) {
  try {
    std::printf("%d\n", parse(text));
  } catch (const std::exception &error) {
    std::printf("caught: %s\n", error.what());
  }
}

int main() {
  local_name("123");
  local_name("4x");
  try {
    local_name("5!");
  } catch (int code) {
    return code;
  }
}
