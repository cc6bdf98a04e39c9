module callbacks
  use, intrinsic :: iso_c_binding
  implicit none
contains
  subroutine count_up(interop, data) bind(c)
    type(c_ptr), value :: interop, data
    integer, pointer :: count

    call c_f_pointer(data, count)
    if (c_associated(interop)) count = count + 1
  end subroutine
end module

program uses_module
  use, intrinsic :: iso_c_binding
  use callbacks
  use sluice
  implicit none

  type(sluice_queue) :: queue, other
  type(sluice_timer) :: timer
  type(c_ptr) :: memory
  real(c_float), pointer, contiguous :: on_device(:)
  real(c_float), asynchronous :: host(7), norm
  complex(c_double_complex), pointer, contiguous :: z(:)
  complex(c_double_complex), asynchronous :: z_host(2), product
  integer, asynchronous :: info
  integer, volatile, target :: count
  integer :: device
  real(c_double) :: busy(16)

  call sluice_check(sluice_default_device(device))
  if (device /= 1) error stop 'wrong default device'
  call sluice_check(sluice_queue_create(device, queue))
  call sluice_check(sluice_allocate(device, c_sizeof(host), memory))
  call c_f_pointer(memory, on_device, shape(host))

  ! A matrix, its product with (3, 4), and one that is not positive definite.
  host = [4, 2, 2, 5, 20, 26, -1]
  count = 0
  call sluice_check(sluice_timer_start(timer))
  call sluice_check(sluice_memcpy(on_device, host, c_sizeof(host), queue))
  call sluice_check(sluice_spotrf('L', 2, on_device, 2, queue=queue))
  call sluice_check(sluice_spotrs('L', 2, 1, on_device, 2, on_device(5:), 2, queue=queue))
  call sluice_check(sluice_snrm2(2, on_device(5:), 1, norm, queue))
  call sluice_check(sluice_spotrf('L', 1, on_device(7:), 1, info, queue))
  call sluice_check(sluice_call(count_up, c_loc(count), queue))
  if (sluice_queue_synchronize(queue) /= SLUICE_NUMERICAL_FAILURE) error stop 'no failure'
  print '(a)', sluice_last_error()
  call sluice_check(sluice_timer_stop(timer, busy, size(busy)))
  if (.not. abs(norm - 5) < 1e-5 .or. info /= 1 .or. count /= 1) error stop 'wrong results'
  if (busy(1) > 0 .or. .not. busy(2) > 0) error stop 'wrong device'

  ! A complex factor goes by value.
  call sluice_check(sluice_allocate(device, c_sizeof(z_host), memory))
  call c_f_pointer(memory, z, shape(z_host))
  z_host = [(1, 2), (0, 0)]
  call sluice_check(sluice_memcpy(z, z_host, c_sizeof(z_host), queue))
  call sluice_check(sluice_zaxpy(1, (3d0, 4d0), z, 1, z(2:), 1, queue))
  call sluice_check(sluice_zdotc(1, z, 1, z(2:), 1, product, queue))
  call sluice_check(sluice_queue_synchronize(queue))
  if (.not. abs(product - (15, 20)) < 1e-9) error stop 'wrong complex product'

  call sluice_check(sluice_queue_create(0, other))
  call sluice_check(sluice_snrm2(2, on_device, 1, norm, other))
end program
