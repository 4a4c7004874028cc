#pragma once

#include "runtime/support/Error.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

namespace luthier {

using Path = std::filesystem::path;

/// In place of a path, it stands for standard input or standard output.
inline constexpr std::string_view standardStream = "-";

/// An owned file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }

  explicit operator bool() const { return number >= 0; }
  int get() const { return number; }

private:
  int number;
};

/// Says why the system call that has just failed could not `verb` the file.
inline Error systemError(std::string_view verb, const Path &path) {
  const std::string cause = std::generic_category().message(errno);
  return Error("cannot {} {}: {}", verb, path.string(), cause);
}

} // namespace luthier
