#pragma once

#include <cstdint>
#include <quadriga/error.hpp>
#include <string>
#include <string_view>
#include <tuple>

namespace quadriga::io {

/// The most that a gzip file may inflate to. A few megabytes could otherwise take all memory.
inline constexpr std::uint64_t max_inflated_bytes = std::uint64_t{2} << 30;

/// The bytes of a file, inflated if its name ends in .gz.
std::string read_file(const std::string& path);

/// The system refused a write. Unlike other Errors, it is no fault of the input.
class WriteError : public Error {
 public:
  using Error::Error;
};

/// Writes a temporary file beside `path` and renames it, so that a failure leaves an older file
/// whole. A path that ends in .gz is compressed.
void write_file(const std::string& path, std::string_view bytes);

/// Whether the name ends in .gz, in any case.
bool is_gzip_name(const std::string& path);

/// The extension in lower case, without its dot and without a final .gz: "csv" for "A.CSV.gz".
std::string extension(const std::string& path);

namespace detail {

/// A device and an inode; or those of the folder, and a name, for a file that is yet to be.
using FileIdentity = std::tuple<std::uint64_t, std::uint64_t, std::string>;

/// Sees through links and "..".
FileIdentity identify_file(const std::string& path);

/// While one lives, write_file leaves its renames to commit(), so that a failure replaces none of
/// a job's outputs. A program has one such batch.
class WriteBatch {
 public:
  WriteBatch();
  ~WriteBatch();
  WriteBatch(const WriteBatch&) = delete;
  WriteBatch& operator=(const WriteBatch&) = delete;

  void commit();

  /// Keeps the batch, if one is open, from replacing a file that the job has read.
  static void protect(const std::string& input);

  /// Removes the temporary files. A signal handler may call it.
  static void discard();
};

}  // namespace detail
}  // namespace quadriga::io
