/* Fortran cannot tell where the elements of an array of any type and rank are. C can. */
#include <ISO_Fortran_binding.h>
#include <quadriga/quadriga.h>

/* -1 for a type that no call takes. */
static int type_of(const CFI_cdesc_t* array) {
  CFI_type_t type = array->type;
#ifdef CFI_type_Logical /* gfortran's wider logicals are integers that are 0 or 1 */
  if (type != CFI_type_Bool && (type & CFI_type_mask) == CFI_type_Logical)
    type += CFI_type_Integer - CFI_type_Logical;
#endif
  return type == CFI_type_Bool      ? QUADRIGA_BOOL
         : type == CFI_type_int8_t  ? QUADRIGA_INT8
         : type == CFI_type_int16_t ? QUADRIGA_INT16
         : type == CFI_type_int32_t ? QUADRIGA_INT32
         : type == CFI_type_int64_t ? QUADRIGA_INT64
         : type == CFI_type_float   ? QUADRIGA_FLOAT
         : type == CFI_type_double  ? QUADRIGA_DOUBLE
                                    : -1;
}

/* The same memory with its axes reversed, so that a column-major array is a row-major one. */
quadriga_array quadriga_describe_fortran(const CFI_cdesc_t* array) {
  quadriga_array described = {0};
  if (!array) return described;
  described.data = array->base_addr;
  described.type = type_of(array);
  described.rank = array->rank;
  if (described.type < 0 || described.rank > 4) return described; /* which the call refuses */
  const CFI_index_t bytes = (CFI_index_t)array->elem_len;
  for (int axis = 0; axis < array->rank; ++axis) {
    const CFI_dim_t* own = &array->dim[array->rank - 1 - axis];
    described.extent[axis] = own->extent;
    described.stride[axis] = own->sm / bytes;
    if (own->sm % bytes != 0) described.type = -1;
  }
  return described;
}
