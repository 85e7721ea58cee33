#include "parser.h"

#include <cstdio>

namespace {
struct Trace {
  const char *text;
  ~Trace() { std::printf("leaving \"%s\"\n", text); }
};
} // namespace

int parse(const char *text) {
  Trace trace{text};
  if (*text == '\0')
    return 0;
  if (*text == '!')
    throw 7;
  if (*text < '0' || *text > '9')
    throw SyntaxError("not a digit");
  return *text - '0' + parse(text + 1);
}
