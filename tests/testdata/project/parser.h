#include <stdexcept>

struct SyntaxError : std::runtime_error {
  using runtime_error::runtime_error;
};

int parse(const char *text);
