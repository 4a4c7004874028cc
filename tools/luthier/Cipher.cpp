// `encrypt` and `decrypt`.
#include "runtime/files/Csv.h"
#include "runtime/files/SecretKeyFile.h"
#include "runtime/files/Wording.h"
#include "tools/luthier/ClientSide.h"
#include "tools/luthier/Commands.h"
#include "tools/luthier/Terminal.h"

#include <algorithm>

namespace luthier::driver {
namespace {

std::vector<Path> inputsOf(const CipherOptions &options, const ClientView &program) {
  std::vector<Path> inputs = program.files;
  inputs.insert(inputs.end(), {options.secretKey, options.input});
  return inputs;
}

/// Another program's columns would decrypt well enough, and then be taken for this one's.
void checkColumns(const CiphertextFile &file, const Signature &signature, bool wantsArguments) {
  const std::vector<Heading> &stored = file.layout().headings;
  const std::vector<Heading> &expected = wantsArguments ? signature.arguments : signature.results;
  if (stored == expected)
    return;
  if (stored == signature.arguments)
    throw Error("{} holds this program's arguments, not its results; `luthier run` computes those, "
                "and --arguments decrypts these",
                file.name());
  const auto [found, wanted] = std::ranges::mismatch(stored, expected);
  const std::string cause =
      stored.size() != expected.size()
          ? fmt::format("it has {}, not {}", countOf(stored.size(), "column"), expected.size())
          : fmt::format("its column {} is {} ({}), not {} ({})", found - stored.begin() + 1,
                        quote(found->name), found->type(), quote(wanted->name), wanted->type());
  throw Error("{} does not hold this program's {}: {}", file.name(),
              wantsArguments ? "arguments" : "results", cause);
}

} // namespace

void encrypt(const CipherOptions &options) {
  const ClientView program(options.client);
  const SecretKey key = readSecretKey(options.secretKey);
  const Client client(key);
  const std::vector<Heading> &arguments = program.contents.signature.arguments;
  const std::vector<ColumnFormat> formats = freshFormats(*program.scheme, arguments);

  OutputFile output(options.output, inputsOf(options, program));
  CiphertextWriter writer(output, key.identity(), arguments, formats);
  ProgressBar bar("Encrypting");
  readCsv(
      options.input, arguments,
      [&](const ClearColumns &columns, std::size_t rows) {
        writer.append(encryptChunk(client, formats, columns), rows);
      },
      bar.reporter());
  bar.erase();
  writer.commit();
}

void decrypt(const CipherOptions &options) {
  const ClientView program(options.client);
  const SecretKey key = readSecretKey(options.secretKey);
  const CiphertextFile input(options.input);
  const CiphertextLayout &layout = input.layout();
  requireSameKey(input.name(), layout.key, options.secretKey.string(), key.identity());
  checkColumns(input, program.contents.signature, options.decryptsArguments);

  const Client client(key);
  OutputFile output(options.output, inputsOf(options, program));
  CsvWriter writer(output, layout.headings);
  ProgressBar bar("Decrypting");
  for (std::uint64_t chunk = 0; chunk < layout.chunks(); ++chunk) {
    const std::size_t rows = layout.rowsOf(chunk);
    writer.append(decryptChunk(client, layout.formats, input.read(chunk), rows), rows);
    bar.show(share(chunk + 1, layout.chunks()));
  }
  bar.erase();
  output.commit();
}

} // namespace luthier::driver
