! quadriga/quadriga.h, as Fortran spells it. Programs use the module quadriga.
module quadriga_c
  use, intrinsic :: iso_c_binding
  implicit none

  enum, bind(c)
    enumerator :: quadriga_ok = 0, quadriga_bad_argument, quadriga_bad_shape, quadriga_bad_value, &
                  quadriga_past_limit, quadriga_overlap, quadriga_failure
    enumerator :: quadriga_host = 0, quadriga_serial, quadriga_device
    enumerator :: quadriga_convex_hull = 0, quadriga_enclosed, quadriga_even_odd, quadriga_seeded
    enumerator :: quadriga_sum = 0, quadriga_max, quadriga_first, quadriga_refuse
    enumerator :: quadriga_pinhole = 0, quadriga_radial_tangential, quadriga_fisheye, &
                  quadriga_equirectangular, quadriga_unified
    enumerator :: quadriga_potts = 0, quadriga_linear, quadriga_quadratic
    enumerator :: quadriga_stop_sweeps = 0, quadriga_stop_gap, quadriga_stop_time, &
                  quadriga_stop_callback, quadriga_stop_stalled, quadriga_stop_converged
  end enum

  type, bind(c) :: c_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: type = 0, rank = 0
    integer(c_int64_t) :: extent(4) = 0, stride(4) = 0
  end type

  type, bind(c) :: c_settings
    integer(c_int) :: backend = quadriga_host, index_base = 1
    type(c_ptr) :: stream = c_null_ptr
  end type

  type, bind(c) :: c_domain
    type(c_array) :: points, segments, holes, regions, region_max_area, area_field
  end type

  type, bind(c) :: quadriga_mesh_options
    logical(c_bool) :: canonical_order
    integer(c_int64_t) :: subsets
    integer(c_int) :: cover
    logical(c_bool) :: refuse_crossings
    real(c_double) :: min_angle, max_area
    integer(c_int64_t) :: max_new_vertices
    real(c_double) :: area_grid(4)
    logical(c_bool) :: periodic(2)
    real(c_double) :: box(4)
  end type

  type, bind(c) :: c_mesh
    type(c_ptr) :: storage = c_null_ptr
    integer(c_int64_t) :: triangle_count, vertex_count, hull_count, poor_count
    type(c_ptr) :: triangles, neighbours, hull, first_occurrence, vertices, segments, regions, &
                   sources, poor_triangles, offsets
  end type

  type, bind(c) :: quadriga_module_geometry
    real(c_double) :: origin(2) = 0, pitch(2) = 1, centre(3) = 0
    real(c_double) :: axis(3, 2) = reshape([1, 0, 0, 0, 1, 0], [3, 2])
    logical(c_bool) :: is_measured(2) = .true.
  end type

  type, bind(c) :: c_cells
    type(c_array) :: channel0, channel1, channel2, value, module, time
    type(c_ptr) :: geometry = c_null_ptr
    integer(c_int64_t) :: module_count = 0
  end type

  type, bind(c) :: c_pixel_maps
    type(c_array) :: pedestal, noise, mask
  end type

  type, bind(c) :: quadriga_cluster_options
    integer(c_int) :: connectivity, duplicates
    integer(c_int64_t) :: time_window
    real(c_float) :: min_value, seed_value, min_significance, seed_significance
    integer(c_int32_t) :: min_size
    real(c_double) :: min_charge
    logical(c_bool) :: binary_weights, per_cell_variance, weighted_time, labels_only, &
                       equal_values, periodic(3), frames
  end type

  type, bind(c) :: quadriga_measurement
    integer(c_int32_t) :: module, size
    integer(c_int64_t) :: time
    integer(c_int32_t) :: min_channel(2), max_channel(2)
    real(c_double) :: centre(2), variance(2), covariance, charge
  end type

  type, bind(c) :: quadriga_volume_measurement
    integer(c_int64_t) :: module, size, time
    integer(c_int32_t) :: min_channel(3), max_channel(3)
    real(c_double) :: centre(3), variance(3), covariance(3), charge
  end type

  type, bind(c) :: c_clusters
    type(c_ptr) :: storage = c_null_ptr
    integer(c_int64_t) :: count
    type(c_ptr) :: labels, measurements, volume_measurements, time_offsets
  end type

  type, bind(c) :: quadriga_camera
    integer(c_int32_t) :: width, height
    real(c_double) :: fx, fy, cx, cy
    integer(c_int) :: model = quadriga_pinhole
    real(c_double) :: distortion(14) = 0, skew = 0, xi = 0
  end type

  type, bind(c) :: quadriga_render_options
    logical(c_bool) :: as_range, with_index, follows_surface, filters_occlusion
    real(c_float) :: min_depth, max_depth
    integer(c_int32_t) :: splat_radius
    real(c_float) :: splat_size
    integer(c_int32_t) :: occlusion_radius
    real(c_float) :: occlusion_margin
    real(c_double) :: origin(3)
  end type

  type, bind(c) :: c_depth_image
    type(c_ptr) :: storage = c_null_ptr
    integer(c_int64_t) :: height, width
    type(c_ptr) :: depth, index
  end type

  type, bind(c) :: quadriga_pairwise
    integer(c_int) :: distance = quadriga_potts
    real(c_double) :: weight = 1, truncate = 0
  end type

  type, bind(c) :: c_mrf
    type(c_array) :: unary, edges, table, weights(3), clamps, initial
    type(quadriga_pairwise) :: pairwise
    logical(c_bool) :: periodic(3) = .false.
  end type

  type, bind(c) :: quadriga_minimize_options
    real(c_double) :: gap, absolute_gap, seconds
    integer(c_int) :: sweeps, extra_sweeps
    integer(c_int64_t) :: seed
    type(c_funptr) :: progress
    type(c_ptr) :: user_data
  end type

  type, bind(c) :: c_minimum
    type(c_ptr) :: storage = c_null_ptr, labels
    real(c_double) :: energy, lower_bound, doubt
    integer(c_int) :: sweeps, stopped
  end type

  interface
    type(c_array) function describe(array) bind(c, name="quadriga_describe_fortran")
      import
      type(*), intent(in), optional, target :: array(..)
    end function

    type(c_ptr) function c_message() bind(c, name="quadriga_message")
      import
    end function

    integer(c_int64_t) function c_bad_index() bind(c, name="quadriga_bad_index")
      import
    end function

    integer(c_size_t) function c_length(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function

    integer(c_int) function c_create(settings, workspace) bind(c, name="quadriga_workspace_create")
      import
      type(c_settings), intent(in) :: settings
      type(c_ptr), intent(out) :: workspace
    end function

    integer(c_int) function c_wait(workspace) bind(c, name="quadriga_workspace_wait")
      import
      type(c_ptr), value :: workspace
    end function

    subroutine c_destroy(workspace) bind(c, name="quadriga_workspace_destroy")
      import
      type(c_ptr), value :: workspace
    end subroutine

    subroutine c_free(storage) bind(c, name="quadriga_free")
      import
      type(c_ptr), intent(inout) :: storage
    end subroutine

    type(quadriga_mesh_options) function quadriga_mesh_defaults() bind(c)
      import
    end function

    type(quadriga_cluster_options) function quadriga_cluster_defaults() bind(c)
      import
    end function

    type(quadriga_render_options) function quadriga_render_defaults() bind(c)
      import
    end function

    type(quadriga_minimize_options) function quadriga_minimize_defaults() bind(c)
      import
    end function

    integer(c_int) function c_triangulate(workspace, domain, options, mesh) &
      bind(c, name="quadriga_triangulate")
      import
      type(c_ptr), value :: workspace
      type(c_domain), intent(in) :: domain
      type(quadriga_mesh_options), intent(in), optional :: options
      type(c_mesh), intent(inout) :: mesh
    end function

    integer(c_int) function c_find_clusters(workspace, cells, maps, options, clusters) &
      bind(c, name="quadriga_find_clusters")
      import
      type(c_ptr), value :: workspace
      type(c_cells), intent(in) :: cells
      type(c_pixel_maps), intent(in) :: maps
      type(quadriga_cluster_options), intent(in), optional :: options
      type(c_clusters), intent(inout) :: clusters
    end function

    integer(c_int) function c_find_dense_clusters(workspace, pixels, maps, options, clusters) &
      bind(c, name="quadriga_find_dense_clusters")
      import
      type(c_ptr), value :: workspace
      type(c_array), intent(in) :: pixels
      type(c_pixel_maps), intent(in) :: maps
      type(quadriga_cluster_options), intent(in), optional :: options
      type(c_clusters), intent(inout) :: clusters
    end function

    integer(c_int) function c_render_depth(workspace, points, camera, pose, at_last_row, options, &
                                           image) bind(c, name="quadriga_render_depth")
      import
      type(c_ptr), value :: workspace
      type(c_array), intent(in) :: points
      type(quadriga_camera), intent(in) :: camera
      real(c_double), intent(in), optional :: pose(4, 3), at_last_row(4, 3)
      type(quadriga_render_options), intent(in), optional :: options
      type(c_depth_image), intent(inout) :: image
    end function

    integer(c_int) function c_minimize(workspace, model, options, minimum) &
      bind(c, name="quadriga_minimize")
      import
      type(c_ptr), value :: workspace
      type(c_mrf), intent(in) :: model
      type(quadriga_minimize_options), intent(in), optional :: options
      type(c_minimum), intent(inout) :: minimum
    end function
  end interface
end module
