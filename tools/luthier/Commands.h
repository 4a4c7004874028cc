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

struct CsvOutputs {
  Path rows = standardStream;
  /// Empty if it is not asked for.
  Path totals;
};

/// What `encrypt` and `decrypt` share.
struct CipherOptions {
  Path client;
  Path secretKey;
  Path input;
};

struct EncryptOptions : CipherOptions {
  /// Each is NAME=FILE.
  std::vector<std::string> shared;
  Path output;
};

struct DecryptOptions : CipherOptions {
  CsvOutputs outputs;
  bool decryptsArguments = false;
};

/// What the server adds in the clear.
struct PlainOptions {
  /// Each is NAME=FILE.
  std::vector<std::string> assignments;
  std::optional<std::uint64_t> rows;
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
  PlainOptions plain;
};

struct ExecOptions {
  Path input;
  /// Each is NAME=FILE.
  std::vector<std::string> shared;
  PlainOptions plain;
  CsvOutputs outputs;
  bool isClear = false;
};

struct ExplainOptions {
  bool wantsJson = false;
  /// Empty if it is not asked for.
  Path drawing;
};

// These need no compiler.
void keygen(const KeygenOptions &options);
void encrypt(const EncryptOptions &options);
void decrypt(const DecryptOptions &options);
void inspect(const Path &path);
void listSchemes();

void compile(const PlanOptions &options, const Path &directory);
void run(const RunOptions &options);
void exec(const PlanOptions &planOptions, const ExecOptions &options);
void explain(const PlanOptions &planOptions, const ExplainOptions &options);

} // namespace luthier::driver
