#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <quadriga/io/file.hpp>
#include <random>

namespace quadriga::io {
namespace {

namespace fs = std::filesystem;

/// A file that waits for its rename.
struct Pending {
  std::string temporary, target;
  const Pending* earlier = nullptr;
};

// A signal handler may walk the list on any thread at any time, so its entries are never freed.
std::atomic<const Pending*> pending_files = nullptr;
bool is_batch_open = false;
std::map<detail::FileIdentity, std::string> inputs;
std::mutex batch_mutex;

[[noreturn]] void fail_to_write(const std::string& path, int cause) {
  throw WriteError(path + ": cannot write: " + std::strerror(cause));
}

/// Takes over `descriptor`. On failure errno says why.
bool write_all(int descriptor, std::string_view bytes, bool compress) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      descriptor < 0 ? nullptr : gzdopen(descriptor, compress ? "wb" : "wbT"), gzclose);
  return file && gzfwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         gzclose(file.release()) == Z_OK;
}

}  // namespace

void write_file(const std::string& path, std::string_view bytes) {
  std::error_code ignored;
  const auto old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // a pipe or a device must not be replaced
    if (!write_all(open(path.c_str(), O_WRONLY), bytes, is_gzip_name(path)))
      fail_to_write(path, errno);
    return;
  }
  const fs::path target = fs::exists(old) ? fs::canonical(path) : fs::path(path);
  const std::string temporary =
      target.parent_path() / (".quadriga-" + std::to_string(std::random_device()()));
  if (is_batch_open) {
    const std::lock_guard lock(batch_mutex);
    if (const auto input = inputs.find(detail::identify_file(path)); input != inputs.end())
      quadriga::detail::fail(path, ": would replace the input ", input->second);
    pending_files = new Pending{temporary, target, pending_files};
  }
  const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (descriptor < 0) fail_to_write(path, errno);
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
  if (!write_all(descriptor, bytes, is_gzip_name(path)) ||
      (!is_batch_open && rename(temporary.c_str(), target.c_str()) != 0)) {
    const int cause = errno;
    unlink(temporary.c_str());
    fail_to_write(path, cause);
  }
}

namespace detail {

FileIdentity identify_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) return {status.st_dev, status.st_ino, ""};
  const fs::path whole = fs::absolute(path);
  if (stat(whole.parent_path().c_str(), &status) != 0) return {0, 0, whole};
  return {status.st_dev, status.st_ino, whole.filename()};
}

WriteBatch::WriteBatch() { is_batch_open = true; }

WriteBatch::~WriteBatch() {
  discard();
  is_batch_open = false;
  inputs.clear();
}

void WriteBatch::protect(const std::string& input) {
  if (!is_batch_open) return;
  const std::lock_guard lock(batch_mutex);
  inputs.emplace(identify_file(input), input);
}

void WriteBatch::commit() {
  for (const Pending* file = pending_files; file; file = file->earlier) {
    if (rename(file->temporary.c_str(), file->target.c_str()) != 0)
      fail_to_write(file->target, errno);
  }
}

void WriteBatch::discard() {
  for (const Pending* file = pending_files; file; file = file->earlier)
    unlink(file->temporary.c_str());
}

}  // namespace detail
}  // namespace quadriga::io
