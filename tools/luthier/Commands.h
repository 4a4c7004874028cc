// The driver's commands. Each throws a `luthier::Error` to refuse, and then has written nothing.
#pragma once

#include "runtime/files/Descriptor.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace luthier::driver {

struct KeygenOptions {
  /// A compiled directory or its `client.json`.
  Path client;
  Path secretKey, evalKey;
  bool extends = false;
  bool wantsAllParts = false;
};

/// For `encrypt` and `decrypt`.
struct CipherOptions {
  Path client;
  Path secretKey;
  Path input, output = standardStream;
  bool decryptsArguments = false;
};

/// Which program to plan, and within what limits.
struct PlanOptions {
  Path program;
  std::string entry;
  bool isAllSecret = false;
  std::uint64_t rows = 0;
  std::string strategy = "auto";
  std::optional<std::uint64_t> keyBudget;
  std::optional<Path> existingKeys;
};

struct RunOptions {
  Path directory;
  Path evalKey;
  std::vector<Path> inputs;
  Path output;
  /// Each is ARGUMENT=COLUMN.
  std::vector<std::string> choices;
};

struct ExecOptions {
  Path input, output = standardStream;
  bool isClear = false;
};

// These need no compiler.
void keygen(const KeygenOptions &options);
void encrypt(const CipherOptions &options);
void decrypt(const CipherOptions &options);
void inspect(const Path &path);
void listSchemes();

void compile(const PlanOptions &options, const Path &directory);
void run(const RunOptions &options);
void exec(const PlanOptions &planOptions, const ExecOptions &options);
void explain(const PlanOptions &options, bool asJson);

} // namespace luthier::driver
