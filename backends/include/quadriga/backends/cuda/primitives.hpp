// CUB's sort and scan. `lender` has the device memory that they need meanwhile.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <quadriga/backends/spaces.hpp>
#include <stdexcept>

namespace quadriga::detail {

template <>
struct VendorPrimitives<Kokkos::Cuda> {
  static constexpr bool available = true;

  /// Returns whether the result is in the spare arrays. `values` may be null.
  template <class Key, class Lender>
  static bool sort_pairs(const Kokkos::Cuda& exec, Key* keys, Key* spare_keys, std::int32_t* values,
                         std::int32_t* spare_values, int count, int first_bit, int end_bit,
                         Lender& lender) {
    cub::DoubleBuffer<Key> key_buffers(keys, spare_keys);
    cub::DoubleBuffer<std::int32_t> value_buffers(values, spare_values);
    size_then_run(lender, [&](void* scratch, std::size_t& bytes) {
      if (!values)
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, key_buffers, count, first_bit,
                                              end_bit, exec.cuda_stream());
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers, count,
                                             first_bit, end_bit, exec.cuda_stream());
    });
    return key_buffers.selector == 1;
  }

  template <class Lender>
  static void exclusive_scan(const Kokkos::Cuda& exec, std::int32_t* values, int count,
                             Lender& lender) {
    size_then_run(lender, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, values, count,
                                           exec.cuda_stream());
    });
  }

 private:
  template <class Lender, class Call>
  static void size_then_run(Lender& lender, Call call) {
    std::size_t bytes = 0;
    cudaError_t status = call(nullptr, bytes);
    if (status == cudaSuccess) status = call(lender.take_bytes(bytes), bytes);
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }
};

}  // namespace quadriga::detail
