#pragma once

#include "runtime/files/InputFile.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <string>

namespace luthier {

/// A test with a directory of its own.
class ScratchTest : public testing::Test {
protected:
  ScratchTest() {
    std::string pattern = testing::TempDir() + "luthier-XXXXXX";
    directory = mkdtemp(pattern.data());
  }
  ~ScratchTest() override { std::filesystem::remove_all(directory); }

  Path put(const std::string &name, std::string_view contents) const {
    std::filesystem::remove(directory / name);
    std::ofstream(directory / name, std::ios::binary) << contents;
    return directory / name;
  }

  std::set<std::string> listing() const {
    std::set<std::string> names;
    for (const auto &entry : std::filesystem::directory_iterator(directory))
      names.insert(entry.path().filename());
    return names;
  }

  Path directory;
};

/// The message with which `action` refuses, or "accepted".
template <class Action>
std::string refusalOf(Action action) {
  try {
    action();
  } catch (const Error &refusal) {
    return refusal.what();
  }
  return "accepted";
}

#define EXPECT_REFUSED(statement, cause)                                                           \
  EXPECT_THAT(refusalOf([&] { statement; }), testing::HasSubstr(cause))

} // namespace luthier
