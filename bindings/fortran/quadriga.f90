! Quadriga for Fortran 2018: the main call of each algorithm, over quadriga/quadriga.h.
!
! Arrays go in as they are, sections too, with the axes of C reversed: points(2, n), and
! unary(labels, x, y). Indices count from 1, and 0 stands for none. A result's pointers are null
! where they do not apply, and last until it is refilled or freed. If a call fails it sets `status`,
! or without one stops the program with its message.
module quadriga
  use, intrinsic :: iso_c_binding
  use quadriga_c
  implicit none
  private

  public :: quadriga_create, quadriga_wait, quadriga_free, quadriga_message, quadriga_bad_index
  public :: quadriga_ok, quadriga_bad_argument, quadriga_bad_shape, quadriga_bad_value, &
            quadriga_past_limit, quadriga_overlap, quadriga_failure
  public :: quadriga_host, quadriga_serial, quadriga_device
  public :: quadriga_triangulate, quadriga_mesh_options, quadriga_mesh_defaults, &
            quadriga_convex_hull, quadriga_enclosed, quadriga_even_odd, quadriga_seeded
  public :: quadriga_find_clusters, quadriga_find_dense_clusters, quadriga_cluster_options, &
            quadriga_cluster_defaults, quadriga_module_geometry, quadriga_measurement, &
            quadriga_volume_measurement, quadriga_sum, quadriga_max, quadriga_first, quadriga_refuse
  public :: quadriga_render_depth, quadriga_camera, quadriga_render_options, &
            quadriga_render_defaults, quadriga_pinhole, quadriga_radial_tangential, &
            quadriga_fisheye, quadriga_equirectangular, quadriga_unified
  public :: quadriga_minimize, quadriga_pairwise, quadriga_minimize_options, &
            quadriga_minimize_defaults, quadriga_potts, quadriga_linear, quadriga_quadratic, &
            quadriga_stop_sweeps, quadriga_stop_gap, quadriga_stop_time, quadriga_stop_callback, &
            quadriga_stop_stalled, quadriga_stop_converged

  type, public :: quadriga_workspace
    type(c_ptr), private :: handle = c_null_ptr
  end type

  type, public :: quadriga_mesh
    type(c_ptr), private :: storage = c_null_ptr
    integer(c_int32_t), pointer, contiguous :: &
      triangles(:, :) => null(), neighbours(:, :) => null(), hull(:) => null(), &
      first_occurrence(:) => null(), segments(:, :) => null(), regions(:) => null(), &
      sources(:, :) => null(), poor_triangles(:) => null()
    real(c_double), pointer, contiguous :: vertices(:, :) => null()
    integer(c_int8_t), pointer, contiguous :: offsets(:, :, :) => null()
  end type

  !> The labels are those of cells, of an image, or of a volume or a stack.
  type, public :: quadriga_clusters
    type(c_ptr), private :: storage = c_null_ptr
    integer :: count = 0
    integer(c_int32_t), pointer, contiguous :: &
      labels(:) => null(), image_labels(:, :) => null(), volume_labels(:, :, :) => null()
    type(quadriga_measurement), pointer, contiguous :: measurements(:) => null()
    type(quadriga_volume_measurement), pointer, contiguous :: volume_measurements(:) => null()
    real(c_double), pointer, contiguous :: time_offsets(:) => null()
  end type

  type, public :: quadriga_depth_image
    type(c_ptr), private :: storage = c_null_ptr
    real(c_float), pointer, contiguous :: depth(:, :) => null()
    integer(c_int32_t), pointer, contiguous :: index(:, :) => null()
  end type

  !> The labels are those of a graph, of a grid, or of a volume.
  type, public :: quadriga_minimum
    type(c_ptr), private :: storage = c_null_ptr
    integer(c_int32_t), pointer, contiguous :: &
      labels(:) => null(), image_labels(:, :) => null(), volume_labels(:, :, :) => null()
    real(c_double) :: energy = 0, lower_bound = 0, doubt = 0
    integer :: sweeps = 0, stopped = quadriga_stop_sweeps
  end type

  interface quadriga_free
    module procedure free_workspace, free_mesh, free_clusters, free_image, free_minimum
  end interface

  !> What the pointers of a result without triangles or clusters point to.
  integer(c_int64_t), target :: nothing(2)

contains

  function quadriga_message() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_message(), letters, [c_length(c_message())])
    message = transfer(letters, repeat(" ", size(letters)))
    if (scan(message, "0123456789") > 0) &
      message = message//" (as C has it: axes reversed, and indices and labels from 0)"
  end function

  !> The first bad point, cell, edge or element of the last call, from 1; or 0.
  integer(c_int64_t) function quadriga_bad_index()
    quadriga_bad_index = c_bad_index() + 1
  end function

  subroutine report(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    character(:), allocatable :: message
    if (present(status)) then
      status = outcome
    else if (outcome /= quadriga_ok) then
      message = "quadriga: "//quadriga_message()
      error stop message
    end if
  end subroutine

  type(c_ptr) function or_empty(address)
    type(c_ptr), intent(in) :: address
    or_empty = address
    if (.not. c_associated(address)) or_empty = c_loc(nothing)
  end function

  !> With quadriga_device, all arrays are on the GPU, and `stream` may be a cudaStream_t.
  subroutine quadriga_create(workspace, backend, stream, status)
    type(quadriga_workspace), intent(inout) :: workspace
    integer, intent(in), optional :: backend
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_settings) :: settings
    if (present(backend)) settings%backend = backend
    if (present(stream)) settings%stream = stream
    call free_workspace(workspace)
    call report(c_create(settings, workspace%handle), status)
  end subroutine

  subroutine quadriga_wait(workspace, status)
    type(quadriga_workspace), intent(in) :: workspace
    integer, intent(out), optional :: status
    call report(c_wait(workspace%handle), status)
  end subroutine

  !> points(2, n), segments(2, s), holes(2, h) and regions(2, r) give triangles(3, t).
  subroutine quadriga_triangulate(workspace, points, mesh, options, segments, holes, regions, &
                                  region_max_area, area_field, status)
    type(quadriga_workspace), intent(in) :: workspace
    type(*), intent(in), target :: points(..)
    type(quadriga_mesh), intent(inout) :: mesh
    type(quadriga_mesh_options), intent(in), optional :: options
    type(*), intent(in), optional, target :: segments(..), holes(..), regions(..), &
                                             region_max_area(..), area_field(..)
    integer, intent(out), optional :: status
    type(c_domain) :: domain
    type(c_mesh) :: c
    integer(c_int64_t), parameter :: two = 2, three = 3

    domain = c_domain(describe(points), describe(segments), describe(holes), describe(regions), &
                      describe(region_max_area), describe(area_field))
    c%storage = mesh%storage
    call report(c_triangulate(workspace%handle, domain, options, c), status)
    mesh = quadriga_mesh(c%storage)
    if (.not. c_associated(c%storage)) return
    associate (t => c%triangle_count, n => c%vertex_count)
      call c_f_pointer(or_empty(c%triangles), mesh%triangles, [three, t])
      call c_f_pointer(or_empty(c%neighbours), mesh%neighbours, [three, t])
      call c_f_pointer(or_empty(c%hull), mesh%hull, [c%hull_count])
      call c_f_pointer(or_empty(c%first_occurrence), mesh%first_occurrence, [n])
      call c_f_pointer(or_empty(c%poor_triangles), mesh%poor_triangles, [c%poor_count])
      if (c_associated(c%vertices)) call c_f_pointer(c%vertices, mesh%vertices, [two, n])
      if (c_associated(c%segments)) call c_f_pointer(c%segments, mesh%segments, [three, t])
      if (c_associated(c%regions)) call c_f_pointer(c%regions, mesh%regions, [t])
      if (c_associated(c%offsets)) call c_f_pointer(c%offsets, mesh%offsets, [two, three, t])
      if (c_associated(c%sources)) &
        call c_f_pointer(c%sources, mesh%sources, [two, n - domain%points%extent(1)])
    end associate
  end subroutine

  !> Channels and modules are the detector's own numbers, so `geometry` starts with module 0.
  subroutine quadriga_find_clusters(workspace, channel0, channel1, clusters, options, value, &
                                    module, time, channel2, geometry, pedestal, noise, mask, status)
    type(quadriga_workspace), intent(in) :: workspace
    type(*), intent(in), target :: channel0(..), channel1(..)
    type(quadriga_clusters), intent(inout) :: clusters
    type(quadriga_cluster_options), intent(in), optional :: options
    type(*), intent(in), optional, target :: value(..), module(..), time(..), channel2(..), &
                                             pedestal(..), noise(..), mask(..)
    type(quadriga_module_geometry), intent(in), optional, target, contiguous :: geometry(:)
    integer, intent(out), optional :: status
    type(c_cells) :: cells
    type(c_pixel_maps) :: maps
    type(c_clusters) :: c

    cells = c_cells(describe(channel0), describe(channel1), describe(channel2), describe(value), &
                    describe(module), describe(time))
    if (present(geometry)) then
      cells%geometry = c_loc(geometry)
      cells%module_count = size(geometry)
    end if
    maps = c_pixel_maps(describe(pedestal), describe(noise), describe(mask))
    c%storage = clusters%storage
    call report(c_find_clusters(workspace%handle, cells, maps, options, c), status)
    call point_into_clusters(c, cells%channel0%extent(1:1), clusters)
  end subroutine

  !> pixels(x, y) or pixels(x, y, z), of any logical, integer or real type.
  subroutine quadriga_find_dense_clusters(workspace, pixels, clusters, options, pedestal, noise, &
                                          mask, status)
    type(quadriga_workspace), intent(in) :: workspace
    type(*), intent(in), target :: pixels(..)
    type(quadriga_clusters), intent(inout) :: clusters
    type(quadriga_cluster_options), intent(in), optional :: options
    type(*), intent(in), optional, target :: pedestal(..), noise(..), mask(..)
    integer, intent(out), optional :: status
    type(c_pixel_maps) :: maps
    type(c_clusters) :: c

    maps = c_pixel_maps(describe(pedestal), describe(noise), describe(mask))
    c%storage = clusters%storage
    call report(c_find_dense_clusters(workspace%handle, describe(pixels), maps, options, c), status)
    call point_into_clusters(c, shape(pixels, c_int64_t), clusters)
  end subroutine

  subroutine point_into_clusters(c, extents, clusters)
    type(c_clusters), intent(in) :: c
    integer(c_int64_t), intent(in) :: extents(:)
    type(quadriga_clusters), intent(out) :: clusters
    clusters%storage = c%storage
    if (.not. c_associated(c%storage)) return
    clusters%count = int(c%count)
    call point_at_labels(c%labels, extents, clusters%labels, clusters%image_labels, &
                         clusters%volume_labels)
    if (c_associated(c%measurements) .or. c%count == 0) &
      call c_f_pointer(or_empty(c%measurements), clusters%measurements, [c%count])
    if (c_associated(c%volume_measurements) .or. c%count == 0) &
      call c_f_pointer(or_empty(c%volume_measurements), clusters%volume_measurements, [c%count])
    if (c_associated(c%time_offsets)) &
      call c_f_pointer(c%time_offsets, clusters%time_offsets, [c%count])
  end subroutine

  subroutine point_at_labels(address, extents, list, image, volume)
    type(c_ptr), intent(in) :: address
    integer(c_int64_t), intent(in) :: extents(:)
    integer(c_int32_t), pointer, contiguous, intent(inout) :: list(:), image(:, :), volume(:, :, :)
    if (size(extents) == 1) call c_f_pointer(or_empty(address), list, extents(1:1))
    if (size(extents) == 2) call c_f_pointer(or_empty(address), image, extents(1:2))
    if (size(extents) == 3) call c_f_pointer(or_empty(address), volume, extents(1:3))
  end subroutine

  !> points(3, n) give depth(width, height). A pose is the matrix [R | t], as mathematics has it.
  subroutine quadriga_render_depth(workspace, points, camera, image, options, camera_from_world, &
                                   at_last_row, status)
    type(quadriga_workspace), intent(in) :: workspace
    type(*), intent(in), target :: points(..)
    type(quadriga_camera), intent(in) :: camera
    type(quadriga_depth_image), intent(inout) :: image
    type(quadriga_render_options), intent(in), optional :: options
    real(c_double), intent(in), optional :: camera_from_world(3, 4), at_last_row(3, 4)
    integer, intent(out), optional :: status
    real(c_double), allocatable :: first(:, :), last(:, :) ! absent unless they are allocated
    type(c_depth_image) :: c

    if (present(camera_from_world)) allocate (first, source=transpose(camera_from_world))
    if (present(at_last_row)) allocate (last, source=transpose(at_last_row))
    c%storage = image%storage
    call report(c_render_depth(workspace%handle, describe(points), camera, first, last, options, c), &
                status)
    image = quadriga_depth_image(c%storage)
    if (c_associated(c%depth)) call c_f_pointer(c%depth, image%depth, [c%width, c%height])
    if (c_associated(c%index)) call c_f_pointer(c%index, image%index, [c%width, c%height])
  end subroutine

  !> unary(labels, x, y) or unary(labels, x, y, z); with edges(2, e), unary(labels, nodes) and
  !> weights(e). table(b, a) is the cost of a on the earlier site and b on the later.
  subroutine quadriga_minimize(workspace, unary, minimum, pairwise, options, table, edges, weights, &
                               weights_x, weights_y, weights_z, clamps, initial, periodic, status)
    type(quadriga_workspace), intent(in) :: workspace
    type(*), intent(in), target :: unary(..)
    type(quadriga_minimum), intent(inout) :: minimum
    type(quadriga_pairwise), intent(in), optional :: pairwise
    type(quadriga_minimize_options), intent(in), optional :: options
    type(*), intent(in), optional, target :: table(..), edges(..), weights(..), weights_x(..), &
                                             weights_y(..), weights_z(..), clamps(..), initial(..)
    logical, intent(in), optional :: periodic(3)
    integer, intent(out), optional :: status
    type(c_mrf) :: model
    type(c_minimum) :: c

    model = c_mrf(describe(unary), describe(edges), describe(table), &
                  [describe(weights_x), describe(weights_y), describe(weights_z)], &
                  describe(clamps), describe(initial), quadriga_pairwise())
    if (present(weights)) model%weights(1) = describe(weights)
    if (present(pairwise)) model%pairwise = pairwise
    if (present(periodic)) model%periodic = periodic
    c%storage = minimum%storage
    call report(c_minimize(workspace%handle, model, options, c), status)
    minimum = quadriga_minimum(c%storage, energy=c%energy, lower_bound=c%lower_bound, &
                               doubt=c%doubt, sweeps=c%sweeps, stopped=c%stopped)
    if (.not. c_associated(c%storage)) return
    call point_at_labels(c%labels, model%unary%extent(model%unary%rank - 1:1:-1), minimum%labels, &
                         minimum%image_labels, minimum%volume_labels)
  end subroutine

  subroutine free_workspace(workspace)
    type(quadriga_workspace), intent(inout) :: workspace
    call c_destroy(workspace%handle)
    workspace = quadriga_workspace()
  end subroutine

  subroutine free_mesh(mesh)
    type(quadriga_mesh), intent(inout) :: mesh
    call c_free(mesh%storage)
    mesh = quadriga_mesh()
  end subroutine

  subroutine free_clusters(clusters)
    type(quadriga_clusters), intent(inout) :: clusters
    call c_free(clusters%storage)
    clusters = quadriga_clusters()
  end subroutine

  subroutine free_image(image)
    type(quadriga_depth_image), intent(inout) :: image
    call c_free(image%storage)
    image = quadriga_depth_image()
  end subroutine

  subroutine free_minimum(minimum)
    type(quadriga_minimum), intent(inout) :: minimum
    call c_free(minimum%storage)
    minimum = quadriga_minimum()
  end subroutine
end module
