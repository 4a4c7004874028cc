#pragma once

#include "runtime/core/SecretKey.h"
#include "runtime/files/OutputFile.h"

#include <string>
#include <string_view>

namespace luthier {

/// The seed passes only through memory that is wiped. `file` should have `Access::Secret`.
void writeSecretKey(OutputFile &file, const SecretKey &key);
SecretKey readSecretKey(const Path &path);

/// In hexadecimal.
std::string describe(const KeyIdentity &identity);

/// Throws unless two files belong to one secret key.
void requireSameKey(std::string_view name, const KeyIdentity &identity, std::string_view otherName,
                    const KeyIdentity &otherIdentity);

} // namespace luthier
