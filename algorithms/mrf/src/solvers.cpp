#include "anneal.hpp"
#include "sample.hpp"

namespace quadriga::detail::mrf {

template <class Space>
std::vector<double> Solvers<Space>::energies(Field<Space>& field,
                                             const Strided<const Index, 3>& labels) {
  const Call call(field.exec, "quadriga::mrf::energies");
  const Sites sites = field.sites;
  sites.require_some();
  const std::int64_t count = labels.extent[0] / sites.depth;
  if (labels.extent[0] % sites.depth != 0)
    fail(bad_shape, "mrf: labels have ", labels.extent[0], " slices; expected a multiple of ",
         sites.depth);
  if (labels.extent[1] != sites.height || labels.extent[2] != sites.width)
    fail(bad_shape, "mrf: labels are ", labels.extent[1], " x ", labels.extent[2], "; expected ",
         sites.height, " x ", sites.width);
  if (count % sites.models != 0 || count > max_sites / sites.count())
    fail(bad_shape, "mrf: there are ", count, " labellings; expected a multiple of ", sites.models,
         ", up to ", max_sites / sites.count());

  Scratch scratch(field.exec, field.workspace);
  const auto packed = take<Index>(scratch, count * sites.count());
  for_each(
      "quadriga::mrf::pack_labels", field.exec, packed.size, KOKKOS_LAMBDA(Index i) {
        packed[i] = labels(i / sites.stride(2), i / sites.width % sites.height, i % sites.width);
      });
  check_labels(field, "labels", packed);
  const auto on_device = take<double>(scratch, count);
  measure(field, packed, take_sums(field.exec, scratch, count), on_device.data);
  return to_host(field.exec, on_device);
}

QUADRIGA_COMPILE_CLASS(struct Solvers)

}  // namespace quadriga::detail::mrf
