#include "arrays.hpp"

#include <algorithm>
#include <cmath>

namespace quadriga::python {
namespace {

using bindings::Array;
using bindings::Memory;
using bindings::Type;
using bindings::TypeError;
using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

nb::dlpack::dtype dtype_of(Type type) {
  return visit_type(type, [](auto value) { return nb::dtype<decltype(value)>(); });
}

/// These are never released, as the interpreter may be gone by then.
nb::handle numpy(const char* name) {
  return nb::object(nb::module_::import_("numpy").attr(name)).release();
}

Numbers as_numbers(const char* name, nb::handle source) {
  static const nb::handle convert = numpy("ascontiguousarray"), real = numpy("float64");
  Numbers numbers;
  if (nb::try_cast(source, numbers, false)) return numbers;
  try {
    return nb::cast<Numbers>(convert(source, real));
  } catch (const nb::python_error& error) {
    throw TypeError(std::string(name) + ": " + nb::str(error.value()).c_str());
  }
}

}  // namespace

Borrowed borrow(nb::handle place, const char* name, nb::handle source) {
  static const nb::handle ndarray = numpy("ndarray");
  Borrowed borrowed;
  if (source.type().is(ndarray) && nb::try_cast(source, borrowed, false)) return borrowed;
  if (nb::try_cast(place.attr("admit")(name, source), borrowed, false)) return borrowed;
  throw TypeError(std::string(name) + ": expected an array of numbers, found " +
                  nb::inst_name(source).c_str());
}

Array describe(const char* name, const Borrowed& borrowed) {
  Array array;
  array.data = const_cast<void*>(borrowed.data());
  for (array.type = Type::boolean; dtype_of(array.type) != borrowed.dtype();
       array.type = static_cast<Type>(static_cast<int>(array.type) + 1)) {
    if (array.type == Type::float64)
      throw TypeError(std::string(name) + ": expected bool, integers, float32 or float64");
  }
  switch (borrowed.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      array.memory = Memory::host;
      break;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      array.memory = Memory::device;
      break;
    default:
      throw TypeError(std::string(name) + ": it is neither on the host nor on a CUDA GPU");
  }
  array.rank = static_cast<int>(borrowed.ndim());
  if (array.rank < 1 || array.rank > Array::max_rank)
    detail::fail(detail::bad_shape, name, ": no call takes an array of ", array.rank, " axes");
  std::copy_n(borrowed.shape_ptr(), array.rank, array.extent);
  std::copy_n(borrowed.stride_ptr(), array.rank, array.stride);
  return array;
}

nb::object lend(const Array& array, int device, nb::handle owner) {
  std::size_t shape[Array::max_rank];
  std::copy_n(array.extent, array.rank, shape);
  static double nothing;
  const bool is_empty = array.size() == 0;
  if (is_empty || array.memory == Memory::host) {
    return nb::cast(nb::ndarray<nb::numpy>(is_empty ? &nothing : array.data, array.rank, shape,
                                           owner, array.stride, dtype_of(array.type)));
  }
  return nb::cast(nb::ndarray<nb::array_api>(array.data, array.rank, shape, owner, array.stride,
                                             dtype_of(array.type), nb::device::cuda::value,
                                             device));
}

std::vector<double> read_numbers(const char* name, nb::handle source) {
  if (nb::isinstance<nb::tuple>(source) && nb::len(source) == 0) return {};
  const Numbers numbers = as_numbers(name, source);
  return {numbers.data(), numbers.data() + numbers.size()};
}

Affine read_pose(const char* name, nb::handle source) {
  const Numbers matrix = as_numbers(name, source);
  if (matrix.ndim() != 2 || matrix.shape(0) < 3 || matrix.shape(0) > 4 || matrix.shape(1) != 4)
    detail::fail(detail::bad_shape, name, ": expected a 3 x 4 or 4 x 4 matrix");
  // An inverse that was computed is off by its rounding; a transposed pose is off by far more.
  for (std::size_t k = 12; k < matrix.size(); ++k) {
    if (!(std::abs(matrix.data()[k] - (k == 15)) < 1e-6))
      detail::fail(detail::bad_argument, name, ": its last row must be 0, 0, 0, 1");
  }
  Affine pose;
  for (int k = 0; k < 12; ++k) pose.rows[k / 4][k % 4] = matrix.data()[k];
  return pose;
}

nb::object write_pose(const Affine& pose) {
  double matrix[16] = {};
  for (int k = 0; k < 12; ++k) matrix[k] = pose.rows[k / 4][k % 4];
  matrix[15] = 1;
  return nb::ndarray<nb::numpy, double>(matrix, {4, 4}).cast(nb::rv_policy::copy);
}

}  // namespace quadriga::python
