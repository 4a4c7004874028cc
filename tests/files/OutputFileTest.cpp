#include "runtime/files/OutputFile.h"
#include "tests/files/Samples.h"
#include "tests/files/Scratch.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <csignal>

namespace luthier {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using Output = ScratchTest;

constexpr auto secret = OutputFile::Access::Secret;
constexpr auto ownerOnly = fs::perms::owner_read | fs::perms::owner_write;

TEST_F(Output, ReplacesOnlyAtTheCommitAndKeepsPermissions) {
  const Path path = put("out", "old");
  fs::permissions(path, ownerOnly);
  OutputFile file(path);
  file.append("new");
  EXPECT_EQ(readText(path), "old");
  file.commit();
  EXPECT_EQ(readText(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), ownerOnly);
  EXPECT_THAT(listing(), ElementsAre("out"));
}

TEST_F(Output, LeavesNothingWhenAbandoned) {
  OutputFile(directory / "out").append("partial");
  EXPECT_THAT(listing(), ElementsAre());
}

TEST_F(Output, HarmsNothingWhenKilled) {
  const Path path = put("out", "old");
  const auto writeAndDie = [&] {
    OutputFile file(path);
    file.append("partial");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(writeAndDie(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(readText(path), "old");
}

TEST_F(Output, WritesThroughALink) {
  const Path path = put("real", "old");
  fs::create_symlink("real", directory / "link");
  samples::written(directory / "link", [](OutputFile &file) { file.append("new"); });
  EXPECT_EQ(readText(path), "new");
  EXPECT_TRUE(fs::is_symlink(directory / "link"));
}

TEST_F(Output, FeedsAPipeOnlyAtTheCommit) {
  const Path path = directory / "pipe";
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const Descriptor reader(open(path.c_str(), O_RDONLY | O_NONBLOCK));
  OutputFile file(path);
  file.append("abc");
  std::array<char, 8> received{};
  EXPECT_EQ(read(reader.get(), received.data(), received.size()), -1);
  file.commit();
  EXPECT_EQ(read(reader.get(), received.data(), received.size()), 3);
  EXPECT_STREQ(received.data(), "abc");
  EXPECT_TRUE(fs::is_fifo(path));
}

TEST_F(Output, RefusesAnInputUnderAnyName) {
  const std::array inputs{put("input", "data")};
  fs::create_symlink("input", directory / "soft");
  fs::create_hard_link(inputs[0], directory / "hard");
  for (const char *name : {"input", "./input", "soft", "hard"})
    EXPECT_REFUSED(OutputFile(directory / name, inputs), "is an input of this command");
}

TEST_F(Output, RefusesASecretKeyADirectoryAndAMissingFolder) {
  EXPECT_REFUSED(OutputFile(samples::writeSecret(directory / "key")), "holds a secret key");
  EXPECT_REFUSED(OutputFile{directory}, "names a directory");
  EXPECT_REFUSED(OutputFile(directory / "new/"), "names a directory");
  EXPECT_REFUSED(OutputFile(directory / "missing/out"), "No such file or directory");
}

TEST_F(Output, SecretIsPrivateWhateverTheUmask) {
  const mode_t usual = umask(0);
  OutputFile(directory / "key", {}, secret).commit();
  umask(usual);
  EXPECT_EQ(fs::status(directory / "key").permissions(), ownerOnly);
}

TEST_F(Output, SecretReplacesNothing) {
  fs::create_symlink("nowhere", directory / "link");
  EXPECT_REFUSED(OutputFile(directory / "link", {}, secret), "already exists");
  EXPECT_REFUSED(OutputFile(put("old", "old"), {}, secret), "already exists");

  OutputFile late(directory / "key", {}, secret);
  const Path path = put("key", "came first");
  EXPECT_REFUSED(late.commit(), "File exists");
  EXPECT_EQ(readText(path), "came first");
}

TEST_F(Output, SecretIsWithdrawnIfItsPartnerFails) {
  {
    OutputFile first(directory / "key", {}, secret), second(directory / "taken");
    fs::create_directory(directory / "taken");
    EXPECT_REFUSED(OutputFile::commitTogether({&first, &second}), "Is a directory");
  }
  EXPECT_THAT(listing(), ElementsAre("taken"));
}

} // namespace
} // namespace luthier
