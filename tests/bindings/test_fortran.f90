! Answers that are known by hand, in Fortran's axes and indices. The last member of each type of
! options is used, so that a slip in its layout shows.
program test_fortran
  use, intrinsic :: iso_fortran_env
  use quadriga
  implicit none
  type(quadriga_workspace) :: workspace

  call quadriga_create(workspace)
  call meshes()
  call images()
  call cells()
  call depths()
  call fields()
  call quadriga_free(workspace)

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine meshes()
    real(real64) :: table(3, 4)
    type(quadriga_mesh) :: mesh
    type(quadriga_mesh_options) :: options
    integer :: status

    table = reshape([9, 0, 0, 9, 4, -1, 9, 8, 0, 9, 4, 1], [3, 4]) ! a flat kite, after a spare row
    options = quadriga_mesh_defaults()
    options%canonical_order = .true.
    call quadriga_triangulate(workspace, table(2:3, :), mesh, options)
    call check(all(mesh%triangles == reshape([1, 2, 4, 2, 3, 4], [3, 2])), "triangles")
    call check(all(mesh%neighbours == reshape([2, 0, 0, 0, 1, 0], [3, 2])), "neighbours")
    call check(all(mesh%hull == [1, 2, 3, 4]) .and. .not. associated(mesh%vertices), "hull")

    call quadriga_triangulate(workspace, table(2:3, :), mesh, options, reshape([1, 3], [2, 1]))
    call check(all(mesh%triangles == reshape([1, 2, 3, 1, 3, 4], [3, 2])), "a segment")
    call check(count(mesh%segments == 1) == 2 .and. count(mesh%segments == 0) == 4, "segments")
    options%max_area = 0.1_real64
    call quadriga_triangulate(workspace, table(2:3, :), mesh, options)
    call check(size(mesh%triangles, 2) >= 80, "max_area")
    call check(maxval(mesh%triangles) == size(mesh%vertices, 2), "new vertices")

    options = quadriga_mesh_defaults()
    options%periodic = .true.
    options%box = [0, -2, 10, 2]
    call quadriga_triangulate(workspace, table(2:3, :), mesh, options)
    call check(all(shape(mesh%offsets) == [2, 3, 8]) .and. all(mesh%neighbours > 0), "a torus")

    call quadriga_triangulate(workspace, table(2:3, 1:2), mesh)
    call check(size(mesh%triangles) == 0, "no triangles")
    table(2, 3) = huge(table)
    call quadriga_triangulate(workspace, table(2:3, :), mesh, status=status)
    call check(status == quadriga_bad_value .and. quadriga_bad_index() == 3, "a bad point")
    call check(index(quadriga_message(), "points") > 0, "its message")
    call check(.not. associated(mesh%triangles), "an emptied mesh")
    call quadriga_triangulate(workspace, cmplx(table(2:3, :)), mesh, status=status)
    call check(status == quadriga_bad_argument, "complex points")
    call quadriga_free(mesh)
  end subroutine

  subroutine images()
    integer(int16) :: image(5, 3), stack(5, 3, 2)
    type(quadriga_clusters) :: found
    type(quadriga_cluster_options) :: options

    image = 0
    image(1:2, 1) = 3
    image(5, 2:3) = [1_int16, 3_int16]
    call quadriga_find_dense_clusters(workspace, image, found)
    call check(found%count == 2 .and. all(found%image_labels(:, 2) == [0, 0, 0, 0, 2]), "labels")
    call check(all(found%measurements(2)%min_channel == [5, 2]), "a box")
    call check(all(found%measurements(2)%centre == [4.5, 2.25]), "a centre")
    call check(all(found%measurements%charge == [6, 4]), "charges")
    call quadriga_find_dense_clusters(workspace, image(5:1:-1, 3:1:-2), found)
    call check(found%image_labels(1, 1) == 1 .and. found%image_labels(4, 2) == 2, "a section")
    call quadriga_find_dense_clusters(workspace, image > 0, found, mask=image == 1)
    call check(all(found%measurements%size == [2, 1]), "logicals")

    stack = spread(image, 3, 2)
    call quadriga_find_dense_clusters(workspace, stack, found)
    call check(all(found%volume_measurements%size == [4, 4]), "a volume")
    call check(all(found%volume_measurements(2)%max_channel == [5, 3, 2]), "its box")
    options = quadriga_cluster_defaults()
    options%frames = .true.
    call quadriga_find_dense_clusters(workspace, stack, found, options)
    call check(all(found%measurements%module == [1, 1, 2, 2]), "frames")
    call check(found%volume_labels(5, 3, 2) == 4, "their labels")
    call quadriga_free(found)
  end subroutine

  subroutine cells()
    type(quadriga_clusters) :: found
    type(quadriga_cluster_options) :: options
    type(quadriga_module_geometry) :: geometry(0:1)

    geometry(1)%pitch = [2, 4]
    options = quadriga_cluster_defaults()
    options%min_value = 1
    call quadriga_find_clusters(workspace, [7, 0, 8, 3], [1, 0, 1, 3], found, options, &
                                value=[1., 1., 1., 0.], module=[1, 0, 1, 0], geometry=geometry)
    call check(all(found%labels == [2, 1, 2, 0]), "cells")
    call check(all(found%measurements(2)%centre == [16, 6]), "a geometry")
    call quadriga_free(found)
  end subroutine

  subroutine depths()
    type(quadriga_depth_image) :: image
    type(quadriga_render_options) :: options
    real(real64) :: pose(3, 4)

    pose = 0 ! turns x into y
    pose(2, 1) = 1
    pose(1, 2) = -1
    pose(3, 3:4) = 1
    options = quadriga_render_defaults()
    options%with_index = .true.
    options%origin(3) = 2
    call quadriga_render_depth(workspace, reshape([0., 0., 5., 2., 0., 1.], [3, 2]), &
                               quadriga_camera(7, 5, 2, 2, 3, 2), image, options, pose)
    call check(all(shape(image%depth) == [7, 5]) .and. count(image%depth > 0) == 2, "an image")
    call check(image%depth(4, 3) == 8 .and. image%depth(4, 4) == 4, "depths")
    call check(image%index(4, 4) == 2 .and. sum(image%index) == 3, "indices")
    call quadriga_free(image)
  end subroutine

  subroutine fields()
    real :: unary(2, 3, 2)
    type(quadriga_minimum) :: best

    unary(1, :, :) = 1
    unary(2, :, :) = 0
    call quadriga_minimize(workspace, unary, best, quadriga_pairwise(weight=9), &
                           clamps=reshape([1, 0, 0, 0, 0, 0], [3, 2]), &
                           weights_x=reshape([1, 0, 1, 0], [2, 2]), weights_y=reshape([1, 1, 1], [3, 1]))
    call check(all(best%image_labels == reshape([1, 1, 2, 1, 1, 2], [3, 2])), "a grid")
    call check(best%energy == 4 .and. best%stopped == quadriga_stop_gap, "its energy")

    ! Only label 1 on an edge's first node and 2 on its second is free.
    call quadriga_minimize(workspace, unary(:, 1:2, 1), best, options=quadriga_minimize_defaults(), &
                           edges=reshape([2, 1], [2, 1]), table=reshape([9, 0, 9, 9], [2, 2]))
    call check(all(best%labels == [2, 1]), "a graph")
    call quadriga_free(best)
  end subroutine
end program
