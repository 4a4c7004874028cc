#include "runtime/bootstrap/Registry.h"
#include "runtime/files/Csv.h"
#include "runtime/files/EvalKeyFile.h"
#include "tools/luthier/ClientSide.h"
#include "tools/luthier/Planning.h"
#include "tools/luthier/Terminal.h"

#include <algorithm>
#include <array>

namespace luthier::driver {
namespace {

void execClear(const Program &program, std::span<const Heading> arguments, const Path &input,
               CsvWriter &writer) {
  ProgressBar bar("Running");
  readCsv(
      input, arguments,
      [&](const ClearColumns &columns, std::size_t rows) {
        writer.append(program.evaluate(columns, rows), rows);
      },
      bar.reporter());
}

/// The keys and ciphertexts stay in memory, so that no secret reaches a disk.
void execEncrypted(const Program &program, std::span<const Heading> arguments, const Path &input,
                   PlanOptions options, CsvWriter &writer) {
  // The plan depends on the number of rows, and a bad value should not wait for the keys.
  std::vector<ClearColumns> chunks;
  std::uint64_t allRows = 0;
  readCsv(input, arguments, [&](const ClearColumns &columns, std::size_t rows) {
    chunks.push_back(columns);
    allRows += rows;
  });
  options.rows = std::max<std::uint64_t>(allRows, 1);
  const ProgramFile description = describeProgram(program, options);
  const Scheme &scheme = *findScheme(description.scheme);

  const SecretKey key = SecretKey::generate();
  const Client client(key);
  ProgressBar keyBar("Making keys"), bar("Running");
  const GeneratedKeys keys(client, scheme, evalKeyFileBytes(scheme.keys()), keyBar.reporter());
  LoadedProgram loaded(buildNativeCache(program, description), keys);
  const std::vector<ColumnFormat> formats = freshFormats(scheme, arguments);

  double done = 0;
  for (const ClearColumns &chunk : chunks) {
    const std::size_t rows = chunk.front().size();
    const double extent = share(rows, allRows);
    const EncryptedColumns encrypted = encryptChunk(client, formats, chunk);
    const EncryptedColumns results = loaded.server.process(storedColumns(formats, encrypted), rows,
                                                           partOf(bar.reporter(), done, extent));
    writer.append(decryptChunk(client, loaded.server.resultFormats(), results, rows), rows);
    done += extent;
  }
}

} // namespace

void exec(const PlanOptions &planOptions, const ExecOptions &options) {
  const Program program = loadProgram(planOptions);
  const Signature signature = signatureOf(program);
  OutputFile output(options.output, std::array{planOptions.program, options.input});
  CsvWriter writer(output, signature.results);
  if (options.isClear)
    execClear(program, signature.arguments, options.input, writer);
  else
    execEncrypted(program, signature.arguments, options.input, planOptions, writer);
  output.commit();
}

} // namespace luthier::driver
