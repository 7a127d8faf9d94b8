// Finds an OpenGM model's datasets in an HDF5 file.
#include <quadriga/error.hpp>
#include <quadriga/io/detail/opengm.hpp>

#ifndef QUADRIGA_HAS_HDF5

quadriga::io::PairwiseModel quadriga::io::read_opengm(const std::string& path) {
  quadriga::detail::fail(path, ": this build has no HDF5; install libhdf5-dev and configure again");
}

#else

#include <hdf5.h>

#include <quadriga/io/file.hpp>

namespace quadriga::io {
namespace {

using quadriga::detail::fail;

class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Keeps the library from printing its error stack.
class Silence {
 public:
  Silence() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  ~Silence() { H5Eset_auto2(H5E_DEFAULT, printer_, data_); }

 private:
  H5E_auto2_t printer_ = nullptr;
  void* data_ = nullptr;
};

class GroupDatasets final : public detail::Datasets {
 public:
  GroupDatasets(hid_t group, const std::string& name, std::uintmax_t file_bytes)
      : group_(group), name_(name), file_bytes_(file_bytes) {}

  std::vector<std::int64_t> integers(const std::string& path) override {
    return read<std::int64_t>(path, H5T_NATIVE_INT64);
  }
  std::vector<double> reals(const std::string& path) override {
    return read<double>(path, H5T_NATIVE_DOUBLE);
  }

 private:
  template <class T>
  std::vector<T> read(const std::string& path, hid_t type) const {
    const Handle dataset(H5Dopen2(group_, path.c_str(), H5P_DEFAULT));
    if (dataset < 0) return {};
    const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)));
    const bool compressed = H5Pget_nfilters(Handle(H5Dget_create_plist(dataset))) > 0;
    const std::uintmax_t stored =
        std::min<std::uintmax_t>(H5Dget_storage_size(dataset), file_bytes_);
    if (count < 0 || static_cast<std::uintmax_t>(count) > stored * (compressed ? 1032 : 1))
      fail(name_, ": ", path, " promises ", count, " values, more than the file holds");
    std::vector<T> values(count);
    if (count > 0 && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
      fail(name_, ": ", path, " is damaged, or does not hold numbers");
    return values;
  }

  hid_t group_;
  const std::string& name_;
  std::uintmax_t file_bytes_;
};

hid_t open_image(const std::string& bytes, const std::string& path) {
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  if (H5Pset_fapl_core(access, /*increment=*/1, /*backing_store=*/false) < 0 ||
      H5Pset_file_image(access, const_cast<char*>(bytes.data()), bytes.size()) < 0)
    return H5I_INVALID_HID;
  // The library wants a name that no file has, and nothing can lie inside a file.
  return H5Fopen((path + "/image").c_str(), H5F_ACC_RDONLY, access);
}

hid_t open_model(hid_t file) {
  H5G_info_t root;
  if (H5Gget_info(file, &root) < 0 || root.nlinks != 1) return H5Gopen2(file, "gm", H5P_DEFAULT);
  return H5Oopen_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, 0, H5P_DEFAULT);
}

}  // namespace

PairwiseModel read_opengm(const std::string& path) {
  const std::string bytes = read_file(path);
  const Silence silence;
  const Handle file(open_image(bytes, path));
  if (file < 0) fail(path, ": is not an HDF5 file, or is cut short");
  const Handle group(open_model(file));
  if (group < 0 || H5Lexists(group, "header", H5P_DEFAULT) <= 0)
    fail(path, ": has no OpenGM model in a group \"gm\", or in its only group");
  GroupDatasets datasets(group, path, bytes.size());
  return detail::decode_opengm(datasets, path);
}

}  // namespace quadriga::io

#endif
