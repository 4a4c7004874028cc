#pragma once

#include "runtime/core/KeyStore.h"
#include "runtime/core/SecretKey.h"
#include "runtime/files/Container.h"
#include "runtime/scheme/Scheme.h"

#include <vector>

namespace luthier {

/// The exact size of a file with these parts.
std::uint64_t evalKeyFileBytes(const std::vector<KeyDescription> &parts);

/// Takes the parts from `source` one at a time, so that only one is ever in memory.
void writeEvalKey(OutputFile &file, const KeyIdentity &identity,
                  const std::vector<KeyDescription> &parts, const KeyStore &source);

/// Opening reads only the list of parts. Each is mapped and checked when it is asked for.
class EvalKeyFile : public KeyStore {
public:
  explicit EvalKeyFile(const Path &path);

  const std::string &name() const { return file.name(); }
  const KeyIdentity &identity() const { return keyIdentity; }
  const std::vector<KeyDescription> &parts() const { return descriptions; }
  /// Those of `needed` that the file lacks. Throws if it has one with another size.
  std::vector<KeyDescription> missing(const std::vector<KeyDescription> &needed) const;

  /// Checks every part now.
  void verify() const;

  bool contains(std::string_view part) const override;
  void read(std::string_view part, const Reader &reader) const override;

private:
  std::vector<KeyDescription>::const_iterator find(std::string_view part) const;

  ContainerReader file;
  KeyIdentity keyIdentity;
  std::vector<KeyDescription> descriptions;
  std::vector<std::uint64_t> offsets;
};

/// Their names and total size, for a message.
std::string describe(const std::vector<KeyDescription> &parts);

} // namespace luthier
