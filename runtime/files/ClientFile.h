#pragma once

#include "runtime/files/Descriptor.h"
#include "runtime/files/Heading.h"

#include <string>

namespace luthier {

/// The contents of `client.json`: all that a client learns about a program.
struct ClientFile {
  std::string scheme;
  /// Whether the program needs the scheme's evaluation keys.
  bool bootstraps;
  Signature signature;
  bool operator==(const ClientFile &) const = default;

  static ClientFile read(const Path &path);
  std::string print() const;
};

} // namespace luthier
