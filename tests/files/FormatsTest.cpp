#include "runtime/files/CompiledDirectory.h"
#include "tests/files/Samples.h"
#include "tests/files/Scratch.h"

namespace luthier {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using Formats = ScratchTest;

TEST_F(Formats, SecretKeyKeepsItsSeed) {
  const SecretKey key = SecretKey::generate();
  EXPECT_TRUE(std::ranges::equal(readSecretKey(samples::writeSecret(directory / "key", key)).seed(),
                                 key.seed()));
}

TEST_F(Formats, EvalKeyLendsEachPartAligned) {
  const EvalKeyFile file(samples::writeKeyParts(directory / "key"));
  EXPECT_EQ(file.identity(), samples::identity);
  ASSERT_EQ(file.parts(), samples::parts);
  for (const KeyDescription &part : samples::parts) {
    std::optional<std::vector<std::byte>> lent;
    file.read(part.name, [&](std::span<const std::byte> bytes) {
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes.data()) % 64, 0u);
      lent.emplace(bytes.begin(), bytes.end());
    });
    EXPECT_EQ(lent, samples::filler(part.bytes, part.name[0]));
  }
}

TEST_F(Formats, EvalKeySizeIsKnownBeforehand) {
  for (std::vector<KeyDescription> parts = samples::parts; !parts.empty();) {
    parts.pop_back();
    EXPECT_EQ(fs::file_size(samples::writeKeyParts(directory / "key", parts)),
              evalKeyFileBytes(parts));
  }
}

TEST_F(Formats, EvalKeyNamesWhatItLacks) {
  const EvalKeyFile file(samples::writeKeyParts(directory / "key"));
  const KeyDescription other{"other", 7};
  EXPECT_FALSE(file.contains("other"));
  EXPECT_THAT(file.missing({samples::parts[0], other}), ElementsAre(other));
  EXPECT_REFUSED(file.read("other", {}), "lacks the key part 'other'");
  EXPECT_REFUSED(file.missing({{"first", 101}}), "'first' has 100 bytes, not 101");
}

TEST_F(Formats, CiphertextsKeepAnyNumberOfRows) {
  for (const std::uint64_t rows : {0, 1, 2047, 2048, 2049, 3 * 2048}) {
    const CiphertextLayout layout = samples::writeCiphertexts(directory / "data", rows);
    const CiphertextFile file(directory / "data");
    EXPECT_EQ(file.layout().rows, rows);
    EXPECT_EQ(file.layout().key, layout.key);
    EXPECT_EQ(file.layout().headings, layout.headings);
    EXPECT_EQ(file.layout().formats, layout.formats);
    EXPECT_EQ(file.layout().shared.headings, layout.shared.headings);
    EXPECT_EQ(file.readShared(), samples::sharedRow());
    EXPECT_EQ(fs::file_size(directory / "data"), layout.fileBytes());
    for (std::uint64_t chunk = 0; chunk < layout.chunks(); ++chunk)
      EXPECT_EQ(file.read(chunk), samples::chunkOf(layout, chunk));
  }
}

TEST_F(Formats, CompiledDirectoryKeepsItsThreeFiles) {
  const CompiledDirectory compiled(directory / "out");
  compiled.write(samples::program, samples::cache(), {});
  EXPECT_EQ(compiled.readProgram(), samples::program);
  EXPECT_EQ(NativeCache::read(compiled.cachePath()), samples::cache());
  EXPECT_EQ(ClientFile::read(compiled.clientPath()), samples::client);
}

TEST_F(Formats, CompiledDirectoryIsReplacedAndOtherFilesStay) {
  put("notes.txt", "mine");
  const CompiledDirectory compiled(directory);
  ProgramFile program = samples::program;
  compiled.write(program, samples::cache(), {});
  program.text = "another";
  compiled.write(program, samples::cache(), {});
  EXPECT_EQ(compiled.readProgram(), program);
  EXPECT_THAT(listing(),
              ElementsAre("client.json", "native.cache", "notes.txt", "program.luthier"));
}

TEST_F(Formats, CompiledDirectorySparesUnrelatedFilesOfTheSameName) {
  const Path mine = put("client.json", "mine");
  EXPECT_REFUSED(CompiledDirectory(directory).write(samples::program, samples::cache(), {}),
                 "client.json would be overwritten");
  EXPECT_REFUSED(CompiledDirectory(mine).write(samples::program, samples::cache(), {}),
                 "is a file");
  EXPECT_EQ(readText(mine), "mine");
  EXPECT_THAT(listing(), ElementsAre("client.json"));
}

TEST_F(Formats, CompiledDirectoryIsNotLeftAfterAFailure) {
  ProgramFile program = samples::program;
  program.signature.results[0].name.assign(maxNameBytes + 1, 'x');
  EXPECT_REFUSED(CompiledDirectory(directory / "out").write(program, samples::cache(), {}),
                 "longer than 1024 bytes");
  EXPECT_THAT(listing(), ElementsAre());
}

TEST(Fingerprint, CoversAllThatDecidesNativeCode) {
  std::vector<ProgramFile> programs(4, samples::program);
  programs[1].scheme += "2";
  programs[2].rows += 1;
  programs[3].text += " ";
  std::set<std::uint64_t> fingerprints;
  for (const ProgramFile &program : programs)
    fingerprints.insert(program.fingerprint());
  EXPECT_EQ(fingerprints.size(), programs.size());
}

} // namespace
} // namespace luthier
