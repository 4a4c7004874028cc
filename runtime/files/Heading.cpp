#include "runtime/files/Heading.h"

#include "runtime/files/Wording.h"
#include "runtime/support/Error.h"

namespace luthier {

void Heading::validate() const {
  if (name.size() > maxNameBytes)
    throw Error("the name of column {} is longer than {} bytes", quote(name), maxNameBytes);
  if (width == 0 || width > maxColumnWidth)
    throw Error("column {} has {} bits, not 1 to {}", quote(name), width, maxColumnWidth);
}

std::string Heading::type() const {
  return fmt::format("{}{}-bit", isSigned ? "signed " : "", width);
}

} // namespace luthier
