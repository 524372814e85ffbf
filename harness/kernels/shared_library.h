// Opens a shared library for the life of the process, with errors that name the true cause.
#pragma once

#include <string>

namespace lastbit {

class SharedLibrary {
 public:
  explicit SharedLibrary(std::string name);

  [[nodiscard]] void* find(const std::string& symbol) const;
  // Throws unless this library defines it: the loader would also look in those that it depends on.
  [[nodiscard]] void* own_symbol(const std::string& symbol) const;

 private:
  std::string name_;
  void* handle_;
};

}  // namespace lastbit
